#include "session/writing/writer.h"

#include <assert.h>

#include "base/process.h"
#include "derive/derive.h"
#include "session/sql/query.h"
#include "session/sql/sql_source.h"
#include "session/summary.h"
#include "session/upkeep/removal.h"
#include "session/writing/rows.h"

static bool insert_layer(Session *session, const Layer *layer, const Placement *placement, Placed *placed,
                         Error *error) {
    Buffer metadata = {0};
    buffer_add_byte(&metadata, '{');
    buffer_add(&metadata, buffer_text(&layer->metadata));
    buffer_add_byte(&metadata, '}');
    Query row = query_file(
        session, "schema/placing/layer.sql",
        CELLS(cell_integer(placed->id), cell_text(buffer_text(&placed->name)), cell_text(placed_run(placed)),
              cell_integer(placed->repeat), cell_integer(placed->history_place), cell_integer(placement->rank),
              cell_text(placement->format), cell_text(placement->source), cell_text(placement->source_path),
              cell_text(placement->content_hash), cell_text(placement->options), cell_text(placement->recording),
              cell_text(placement->table_names), cell_integer(READER_VERSION), cell_integer(RULES_VERSION),
              cell_integer(layer->target_pid), cell_integer(layer->start_ns), cell_integer(layer->end_ns),
              cell_text(buffer_text(&metadata)), cell_string(layer->traits ? layer->traits : ""),
              cell_text(buffer_text(&layer->rules))));
    while (query_next(&row))
        placed->id = query_integer(&row, 0);
    bool ok = query_finish(&row, error);
    buffer_free(&metadata);
    return ok;
}

static bool await(void (*stage)(Layer *layer), Layer *layer) {
    if (!layer->deriving)
        return true;
    fatal_unblock();
    stage(layer);
    fatal_block();
    return true;
}

static bool write_spans(Writer *w, Layer *layer) {
    return write_track_and_point_rows(w) && await(await_links, layer) && write_interval_rows(w) &&
           write_launch_rows(w) && await(finish_deriving, layer);
}

bool session_write_rows(Session *session, Layer *layer, int64_t layer_id, bool is_summary, Error *error) {
    assert(!sqlite3_get_autocommit(session->db));
    Writer w = {
        .session = session, .error = error, .source.layer = layer, .layer_id = layer_id, .is_summary = is_summary};
    bool ok = write_spans(&w, layer) && write_stack_rows(&w) && write_log_rows(&w);
    for (size_t i = 0; ok && i < DERIVATION_COUNT; i++)
        ok = write_derived_rows(&w, i, NULL);
    row_source_free(&w.source);
    return ok && (!is_summary || summarize_layer(session, layer_id, error));
}

bool session_store_layer(Session *session, Layer *layer, const Placement *placement, Placed *placed, Error *error) {
    return place_layer(session, *placement, placed, error) &&
           (is_already_there(placed) || (insert_layer(session, layer, placement, placed, error) &&
                                         session_write_rows(session, layer, placed->id, placed->is_summary, error)));
}

bool session_store_over(Session *session, int64_t id, Layer *layer, const Placement *placement, Error *error) {
    Query old =
        query_start(session, "SELECT name, run, repeat, history_place FROM layers WHERE id = ?1 AND content_hash = ?2",
                    CELLS(cell_integer(id), cell_text(placement->content_hash)));
    bool is_there = query_next(&old);
    Placed placed = {.id = id, .repeat = query_integer(&old, 2), .history_place = query_integer(&old, 3)};
    buffer_add(&placed.name, query_text(&old, 0));
    buffer_add(&placed.run, query_text(&old, 1));
    bool ok = query_finish(&old, error) &&
              (is_there || fail(error, "another program changed %s meanwhile; try again", session->path)) &&
              empty_layer(session, id, error) && insert_layer(session, layer, placement, &placed, error) &&
              session_write_rows(session, layer, id, placement->wants_summary, error);
    placed_free(&placed);
    return ok;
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
    if (!layer->derived.count)
        derive_layer(layer, 1);
    Placed placed = {0};
    bool ok = session_begin(session, error) && session_store_layer(session, layer, &placement, &placed, error);
    *layer_id = placed.id;
    placed_free(&placed);
    return session_finish(session, ok, error);
}
