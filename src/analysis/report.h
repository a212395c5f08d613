/* Runs the sections of schema/reports/ on layers. A section is one SELECT under these comment lines:
 *   -- section: KEY     its key in JSON; must come first
 *   -- title: TEXT      and, to print under it, -- note: TEXT
 *   -- top: N           how many rows, unless --top says; SQL that mentions :top does its own limiting
 *   -- needs: WORDS     what the layer must have, as contents_have takes it
 *   -- shown: page      only in HTML;  together: once, for all layers
 * :layer is the layer's name. A line that mentions :pid is left out unless --pid was given. */
#ifndef TSDB_ANALYSIS_REPORT_H
#define TSDB_ANALYSIS_REPORT_H

#include "base/table.h"
#include "session/catalog.h"
#include "session/sql_source.h"

typedef struct {
    Text key, title, note;
    bool page_only, together;
    int64_t layer_id;
    char *layer;
    Buffer sql; /* With its values filled in, ready for the sqlite3 shell. Empty if the layer lacks what it needs. */
    Table rows;
    bool has_more;
} Section;

/* Zero-initialise it. */
typedef struct {
    VECTOR(Section) sections; /* By layer, then in the order of the files. */
    Statements sources;
} Report;

typedef struct {
    int64_t top, pid;
    bool for_page;
} ReportOptions;

/* Fails if --pid names no process of any of the layers. */
bool report_build(Session *session, const LayerIds *layers, const ReportOptions *options, Report *report, Error *error);
void report_free(Report *report);

#endif
