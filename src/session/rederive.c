#include "session/rederive.h"

#include "derive/derive.h"
#include "session/rows.h"
#include "session/sql_source.h"

static bool clear_forward_ops(Writer *w, Error *error) {
    Query update = query_start(
        w->session, "UPDATE launches SET forward_interval_id = NULL WHERE id = ?1 AND forward_interval_id IS NOT NULL",
        NO_CELLS);
    for (Index i = 0; i < w->layer->launches.count; i++)
        if (w->layer->launches.items[i].forward_op == NO_INDEX) {
            query_bind(&update, 1, launch_reference(w, i));
            query_run_again(&update);
        }
    return query_finish(&update, error);
}

static bool rederive(Session *session, int64_t layer_id, bool with_totals, Error *error) {
    Layer *layer = layer_new();
    StoredIds stored = {0};
    Writer w = {.session = session, .error = error, .layer = layer, .layer_id = layer_id, .stored = &stored};
    Cells parameters = CELLS(cell_integer(layer_id), cell_integer(RULES_VERSION));
    bool ok = (!with_totals || run_statements(session, "schema/repair/recount.sql", parameters, error)) &&
              load_spans(session, layer_id, layer, &stored, error);
    if (ok) {
        drop_recomputation(layer);
        derive_names(layer);
        derive_span_summaries(layer);
        derive_explanations(layer);
    }
    if (ok && with_totals) {
        derive_totals(layer);
        ok = run_statements(session, "schema/repair/totals.sql", parameters, error) && write_total_rows(&w);
    }
    ok = ok && run_statements(session, "schema/repair/explain.sql", parameters, error) && write_summary_rows(&w) &&
         write_explanation_rows(&w) && clear_forward_ops(&w, error);
    buffer_free(&w.scratch);
    stored_ids_free(&stored);
    layer_free(layer);
    return ok;
}

bool explain_older_layers(Session *session, Error *error) {
    Table older = {0};
    bool ok = session_table(session, "SELECT id FROM layers WHERE derived_version < ?1 AND NOT is_summary",
                            CELLS(cell_integer(RULES_VERSION)), &older, error);
    for (Index row = 0; ok && row < table_row_count(&older); row++)
        ok = rederive(session, table_cell(&older, row, 0).integer, false, error);
    table_free(&older);
    return ok;
}

bool recount_layer(Session *session, int64_t layer_id, Error *error) {
    return rederive(session, layer_id, true, error);
}
