/* Writing a layer's rows: what the files named *_rows.c share. For them, writer.c and rederive.c alone. */
#ifndef TSDB_SESSION_WRITING_ROWS_H
#define TSDB_SESSION_WRITING_ROWS_H

#include "layer/rows.h"
#include "session/session.h"

typedef struct {
    Session *session;
    Error *error;
    RowSource source;
    int64_t layer_id;
    bool is_summary; /* Leaves out the single events that no kept view reads. */
} Writer;

/* The ids count from `first_id`, or for NO_NUMBER follow the highest. `fills_gap` says that higher ones may be in use.
 */
bool write_rows(Writer *w, const char *table, const Rows *rows, int64_t first_id, bool fills_gap);

#define NOT_REFERRED_TO RECORD_KIND_COUNT

/* Inserts `count` rows, and notes their ids as those of `kind`. */
bool write_table(Writer *w, const char *table, Index count, RecordKind kind, MakeRow make);

/* Each writes its part of the layer's records, in this order. */
bool write_track_and_point_rows(Writer *w);
bool write_interval_rows(Writer *w);
bool write_launch_rows(Writer *w);
bool write_stack_rows(Writer *w);
bool write_log_rows(Writer *w);

/* What becomes of a derived table that is stored already. */
typedef struct {
    bool is_current;  /* It stays as it is. */
    int64_t first_id; /* Of the ids that it has or can use again; else NO_NUMBER. */
} Rewrite;

/* `rewrites` is by the derivation's tables, or NULL for a new layer. */
bool write_derived_rows(Writer *w, size_t derivation, const Rewrite *rewrites);

#endif
