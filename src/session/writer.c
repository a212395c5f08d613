#include "session/writer.h"

#include <assert.h>

#include "base/pool.h"
#include "base/process.h"
#include "derive/derive.h"
#include "session/query.h"
#include "session/rows.h"
#include "session/summary.h"

static bool insert_layer(Session *session, const Layer *layer, const Placement *placement, Placed *placed,
                         Error *error) {
    Buffer metadata = {0};
    buffer_add_byte(&metadata, '{');
    buffer_add(&metadata, buffer_text(&layer->metadata));
    buffer_add_byte(&metadata, '}');
    bool ok = session_execute(
        session,
        "INSERT INTO layers (name, run, repeat, rank, format, source, target_pid, start_ns, end_ns, metadata,"
        " content_hash, import_options, recording, table_names, source_path, traits, explanations, imported_at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))",
        CELLS(cell_text(buffer_text(&placed->name)), cell_text(placed_run(placed)), cell_integer(placed->repeat),
              cell_integer(placement->rank), cell_text(placement->format), cell_text(placement->source),
              cell_integer(layer->target_pid), cell_integer(layer->start_ns), cell_integer(layer->end_ns),
              cell_text(buffer_text(&metadata)), cell_text(placement->content_hash), cell_text(placement->options),
              cell_text(placement->recording), cell_text(placement->table_names), cell_text(placement->source_path),
              cell_string(layer->traits ? layer->traits : ""), cell_integer(EXPLANATIONS_EDITION)),
        error);
    placed->id = sqlite3_last_insert_rowid(session->db);
    buffer_free(&metadata);
    return ok;
}

typedef struct {
    Task task;
    Layer *layer;
} Summing;

static void sum_up(Task *task) {
    derive_all_totals(((Summing *)task)->layer);
}

/* Deriving leaves the events as they are, but it adds strings, which can move the others. */
static bool write_spans_while_summing(Writer *w, Layer *layer) {
    Layer events = *layer;
    events.strings = interner_copy_keys(&layer->strings);
    Summing summing = {{.run = sum_up}, layer};
    Pool *pool = pool_start(2);
    pool_submit(pool, &summing.task);
    w->layer = &events;
    bool ok = write_span_rows(w);
    w->layer = layer;
    fatal_lend();
    pool_wait(pool, &summing.task);
    pool_stop(pool);
    fatal_reclaim();
    interner_free(&events.strings);
    return ok;
}

static bool insert_rows(Session *session, Layer *layer, int64_t layer_id, bool is_summary, Error *error) {
    assert(layer->nesting.count == layer->intervals.count && !sqlite3_get_autocommit(session->db));
    Writer w = {.session = session, .error = error, .layer = layer, .layer_id = layer_id, .is_summary = is_summary};
    bool ok = (layer->has_totals ? write_span_rows(&w) : write_spans_while_summing(&w, layer)) &&
              write_total_rows(&w) && write_summary_rows(&w) && write_explanation_rows(&w) && write_stack_rows(&w) &&
              write_log_rows(&w);
    buffer_free(&w.scratch);
    return ok && (!is_summary || summarize_layer(session, layer_id, error));
}

bool session_store_layer(Session *session, Layer *layer, const Placement *placement, Placed *placed, Error *error) {
    return place_layer(session, *placement, placed, error) &&
           (placed->already_there || (insert_layer(session, layer, placement, placed, error) &&
                                      insert_rows(session, layer, placed->id, placement->is_summary, error)));
}

bool session_of_layer(Session *session, Layer *layer, int64_t *layer_id, Error *error) {
    Placement placement = {.name = TEXT("layer"),
                           .repeat = NO_NUMBER,
                           .rank = NO_NUMBER,
                           .format = text_of(layer->format),
                           .source = TEXT(""),
                           .content_hash = TEXT(""),
                           .options = TEXT("{}")};
    if (!session_open_temporary(session, error))
        return false;
    Placed placed = {0};
    bool ok = session_begin(session, error) && session_store_layer(session, layer, &placement, &placed, error);
    *layer_id = placed.id;
    placed_free(&placed);
    return session_finish(session, ok, error);
}
