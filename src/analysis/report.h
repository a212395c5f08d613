/* Runs the sections of schema/reports/ on layers. A section is one SELECT under these comment lines:
 *   -- section: KEY     its key in JSON; must come first
 *   -- title: TEXT      and, to print under it, -- note: TEXT
 *   -- top: N           how many rows, unless --top says; SQL that mentions :top does its own limiting
 *   -- when: CONDITION  on the layer's row of `layers`; spares a slow query that would find nothing
 *   -- shown: page      only in HTML;  together: once, for all layers
 * "-- formats: A B" at the top of a file limits its sections to those formats.
 * :layer is the layer's name. A line that mentions :pid is left out unless --pid was given. */
#ifndef TSDB_ANALYSIS_REPORT_H
#define TSDB_ANALYSIS_REPORT_H

#include "base/table.h"
#include "session/catalog.h"

typedef struct {
    Text key, title, note;
    bool page_only, together;
    int64_t layer_id;
    char *layer;
    Buffer sql; /* With its values filled in, ready for the sqlite3 shell. */
    Table rows;
    bool has_more;
} Section;

/* By layer, then in the order of the files. */
typedef VECTOR(Section) Report;

typedef struct {
    int64_t top, pid;
    bool for_page;
} ReportOptions;

bool report_build(Session *session, const LayerIds *layers, const ReportOptions *options, Report *report, Error *error);
void report_free(Report *report);

#endif
