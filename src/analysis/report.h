/* Runs the sections of schema/reports/ on layers and runs. A section is one SELECT under these comment lines:
 *   -- section: KEY     its key in JSON; must come first
 *   -- title: TEXT      and, to print under it, -- note: TEXT
 *   -- if empty: TEXT   what people are told if it has no rows
 *   -- top: N           how many rows, unless --top says; SQL that mentions :top does its own limiting
 *   -- brief: N         how many in the brief form; 0 leaves the section out of it
 *   -- needs: WORDS     what the layer must have, as contents_have takes it
 *   -- scope: WORDS     what it can be about, of layer (the default) and run
 *   -- asked by: OPTION  only with that one of --callers, --callees and --lines, whose GLOB is :OPTION
 *   -- shown: page      only in HTML;  sentences: its message and evidence columns
 *   -- shown: lead      likewise, but for people before all else
 *   -- shown: together  once, at the end, for the :layers that have what it needs; its first column is the layer
 * :layer, :run and :metric (or NULL) are names, and :one_percent_ns is that much of the layer's length.
 * :summed is the run that is summed up, or NULL; :spellings and :hot_path are as in stacks/shown_stacks.h.
 * :brief says that only the main evidence is wanted, :is_opening that only the main sentences are, and :is_shared that
 * the output may be posted. */
#ifndef TSDB_ANALYSIS_REPORT_H
#define TSDB_ANALYSIS_REPORT_H

#include "analysis/stacks/drill_down.h"
#include "base/table.h"
#include "session/catalog.h"
#include "session/sql/sql_source.h"

typedef enum { SHOWN_AS_TABLE, SHOWN_ON_PAGE, SHOWN_TOGETHER, SHOWN_AS_SENTENCES, SHOWN_AS_LEAD } Shown;

typedef struct {
    Text key, title, note, if_empty;
    Shown shown;
    int64_t layer_id;  /* Of a run's section, its first layer. NO_NUMBER if it is shown together. */
    int64_t origin_ns; /* Where its times count from, for people. */
    char *layer;       /* Or the run. */
    bool is_of_run, is_ranked, is_left_out;
    Buffer sql; /* With its values filled in, ready for the sqlite3 shell. Empty if the layer lacks what it needs. */
    Table rows;
    bool has_more;
    int64_t own_limit; /* The :top of SQL that does its own limiting, or NO_NUMBER. */
} Section;

/* Zero-initialise it. */
typedef struct {
    VECTOR(Section) sections; /* By layer, then in the order of the files. */
    Statements sources;
} Report;

typedef struct {
    int64_t top;
    const char *section; /* The key of the only one to run, or NULL. */
    const char *metric;  /* What stacks are weighed in, or NULL for the default. */
    DrillDown drill;     /* If it asks for anything, that is all that is shown. */
    bool for_people, for_page, for_markdown, is_brief;
    const LayerIds *summed; /* The first layers of runs that are to be summed up in place of their layers; or NULL. */
} ReportOptions;

/* Fails if the options name a section or a metric that is not there. */
bool report_build(Session *session, const LayerIds *layers, const ReportOptions *options, Report *report, Error *error);
void report_free(Report *report);

#endif
