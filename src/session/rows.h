/* How records become rows: what the files named *_rows.c share. For them and writer.c alone. */
#ifndef TSDB_SESSION_ROWS_H
#define TSDB_SESSION_ROWS_H

#include "layer/layer.h"
#include "session/bulk.h"
#include "session/loader.h"

typedef struct {
    Session *session;
    Error *error;
    const Layer *layer;
    int64_t layer_id;
    const StoredIds *stored; /* The ids of a layer that was loaded from the session; else NULL. */
    /* The id of the layer's first row in each table that others refer to. */
    int64_t tracks, argument_sets, intervals, launches, ops, frames, stacks, metrics, app_events, stalls, texts;
    Interner text_ids; /* The StringIds that go into the table texts. */
    bool is_summary;   /* Leaves out the single events that no kept view reads. */
    Index range_start;
    Buffer scratch; /* Empty at the start of each row. */
} Writer;

typedef void (*MakeRow)(Writer *w, Index i, Row *row);

/* Inserts up to `count` rows, with the layer's id. If rows refer to this table, `first_id` is filled in first. */
bool write_table(Writer *w, const char *table, Index count, int64_t *first_id, MakeRow make);

/* Each writes its part of the layer, in this order. */
bool write_track_and_point_rows(Writer *w);
bool write_interval_rows(Writer *w);
bool write_launch_rows(Writer *w);
bool write_total_rows(Writer *w);
bool write_summary_rows(Writer *w);
bool write_explanation_rows(Writer *w);
bool write_stack_rows(Writer *w);
bool write_log_rows(Writer *w);

/* The tables of write_summary_rows, ending with NULL. */
extern const char *const span_summary_tables[];

/* The N of that ProfilerStep#N, or NULL for NO_INDEX. */
Cell step_number(const Writer *w, Index interval);

/* Whether the layer's intervals and samples are among what kept views read. */
bool has_lanes(const Layer *layer);

void put_scope(const Writer *w, const Scope *scope, Row *row);

static inline Cell string_cell(const Writer *w, StringId id) {
    return cell_text(layer_text(w->layer, id));
}

static inline Cell number_or_string(const Writer *w, StringId id) {
    int64_t number;
    return parse_integer(layer_text(w->layer, id), &number) ? cell_integer(number) : string_cell(w, id);
}

static inline Cell reference(int64_t first_id, Index index) {
    return index == NO_INDEX ? NULL_CELL : cell_integer(first_id + index);
}

static inline Cell interval_reference(const Writer *w, Index index) {
    return w->stored && index != NO_INDEX ? cell_integer(w->stored->intervals.items[index])
                                          : reference(w->intervals, index);
}

static inline Cell launch_reference(const Writer *w, Index index) {
    return w->stored && index != NO_INDEX ? cell_integer(w->stored->launches.items[index])
                                          : reference(w->launches, index);
}

static inline Cell total_cell(Lengths lengths) {
    return lengths.total_ns == INT64_MAX ? cell_real(lengths.rough_total_ns) : cell_integer(lengths.total_ns);
}

static inline Cell microseconds(int64_t ns) {
    return ns == NO_NUMBER ? NULL_CELL : cell_real((double)ns / 1e3);
}

static inline Cell scratch_text(const Writer *w) {
    return cell_text(buffer_text(&w->scratch));
}

#endif
