#include "session/upkeep/coalesce.h"

#include "session/sql/query.h"

#define SCOPE_SUMS "calls cpu_time_ns self_cpu_time_ns gpu_time_ns total_gpu_time_ns"

typedef struct {
    const char *table, *keys;
    const char *sums, *reals, *maximum, *median;
} Totals;

/* A table comes before those whose keys refer to it. */
static const Totals all_totals[] = {
    {"argument_sets", "template", .sums = ""},
    {"texts", "content", .sums = ""},
    {"name_totals", "activity, category, name, role", .sums = "count total_ns self_ns idle_ns"},
    {"ops", "name", .sums = SCOPE_SUMS, .reals = "cpu_time_us self_cpu_time_us gpu_time_us"},
    {"op_kernel_map", "op_id, kernel_name", .sums = "launches gpu_time_ns", .reals = "gpu_time_us"},
    {"modules", "name", .sums = SCOPE_SUMS},
    {"code_totals", "kind, name", .sums = SCOPE_SUMS},
    {"op_variants", "name, shapes_id, types_id", .sums = "calls self_cpu_time_ns gpu_time_ns flops"},
    {"path_totals", "step, category, name", .sums = "duration_ns"},
    {"gap_totals", "device, cause, host_op", .sums = "gaps total_ns", .maximum = "max_ns"},
    {"wait_totals", "step, call, op_name, frame", .sums = "calls total_ns", .maximum = "max_ns"},
    {"kernel_totals", "kind, kernel_name", .sums = "launches total_ns sized_launches sized_ns bytes",
     .maximum = "max_ns", .median = "median_ns"},
    {"attribution_totals", "method, op_name, input_shapes, forward_op_name",
     .sums = "launches total_ns delays total_delay_ns", .maximum = "max_delay_ns"},
};

/* temp._alike has every row of a group of several, and the row that is to stand for it. */
static bool find_alike(Session *session, Cells layer, const Totals *totals, int64_t *count, Error *error) {
    Buffer sql = {0};
    sql_add(&sql,
            "INSERT INTO temp._alike SELECT id, kept FROM (SELECT rowid AS id, min(rowid) OVER alike AS kept,"
            " count(*) OVER alike AS size FROM %s WHERE %s WINDOW alike AS (PARTITION BY %s)) WHERE size > 1",
            totals->table, layer_filter(totals->table), totals->keys);
    bool ok = session_run(session, "DELETE FROM temp._alike", error) &&
              session_execute(session, buffer_string(&sql), layer, error);
    *count = sqlite3_changes(session->db);
    buffer_free(&sql);
    return ok;
}

static void add_aggregates(Buffer *names, Buffer *values, const char *columns, const char *pattern) {
    for (Text rest = text_of(columns); rest.length;) {
        char *column = copy_text(text_take_word(&rest));
        buffer_separate(names, ", ");
        buffer_separate(values, ", ");
        buffer_add_string(names, column);
        sql_add(values, pattern, column, column);
        free(column);
    }
}

static bool sum_alike(Session *session, const Totals *totals, Error *error) {
    Buffer names = {0}, values = {0};
    /* Unlike sum(), this stops at the largest integer, as stored totals do. */
    add_aggregates(&names, &values, totals->sums, "iif(count(own.%s), CAST(total(own.%s) AS INTEGER), NULL)");
    add_aggregates(&names, &values, totals->reals, "total(own.%s)");
    add_aggregates(&names, &values, totals->maximum, "max(own.%s)");
    add_aggregates(&names, &values, totals->median, "total(own.%s * own.launches) / max(1, total(own.launches))");
    bool ok =
        !names.length ||
        session_runf(session, error,
                     "UPDATE %s SET (%s) = (SELECT %s FROM temp._alike alike CROSS JOIN %s own ON own.rowid = alike.id"
                     " WHERE alike.kept = %s.rowid) WHERE rowid IN (SELECT kept FROM temp._alike)",
                     totals->table, buffer_string(&names), buffer_string(&values), totals->table, totals->table);
    buffer_free(&names);
    buffer_free(&values);
    return ok;
}

static bool redirect_references(Session *session, Cells layer, const Model *model, const char *target, Error *error) {
    Buffer sql = {0};
    bool ok = true;
    for (const ModelTable *table = model->items; table < model->items + model->count; table++)
        for (Index i = 0; ok && i < table->columns.count; i++, sql.length = 0) {
            const ModelColumn *column = &table->columns.items[i];
            if (!column_is_reference(column) || strcmp(model->items[column->target].name, target) != 0)
                continue;
            sql_add(&sql,
                    "UPDATE %s SET %s = (SELECT kept FROM temp._alike alike WHERE alike.id = %s.%s)"
                    " WHERE %s AND %s IN (SELECT id FROM temp._alike WHERE id <> kept)",
                    table->name, column->name, table->name, column->name, table->filter, column->name);
            ok = session_execute(session, buffer_string(&sql), layer, error);
        }
    buffer_free(&sql);
    return ok;
}

bool coalesce_rows(Session *session, int64_t layer_id, const Model *model, Error *error) {
    Cells layer = CELLS(cell_integer(layer_id));
    bool ok = session_run(
        session, "CREATE TABLE IF NOT EXISTS temp._alike (id INTEGER PRIMARY KEY, kept INTEGER, UNIQUE (kept, id))",
        error);
    for (const Totals *totals = all_totals; ok && totals < all_totals + COUNT_OF(all_totals); totals++) {
        int64_t count = 0;
        ok = find_alike(session, layer, totals, &count, error);
        if (ok && count)
            ok = sum_alike(session, totals, error) &&
                 redirect_references(session, layer, model, totals->table, error) &&
                 session_runf(session, error,
                              "DELETE FROM %s WHERE rowid IN (SELECT id FROM temp._alike WHERE id <> kept)",
                              totals->table);
    }
    return ok;
}
