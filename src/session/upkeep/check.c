#include "session/upkeep/check.h"

#include "session/sql/query.h"
#include "session/sql/sql_source.h"
#include "session/upkeep/rederive.h"

static void add_problem(Table *problems, Text layer, Text problem) {
    table_add(problems, cell_text(layer));
    table_add(problems, cell_text(problem));
}

/* A query that cannot run, over a damaged page or a dropped table, is a finding too. */
static bool finish(Query *query, Table *problems, Text layer, Error *error) {
    Error failure;
    if (query_finish(query, &failure))
        return true;
    *error = failure;
    add_problem(problems, layer, text_of(failure.message));
    return failure.kind != ERROR_INTERRUPTED;
}

static bool list_problems(Session *session, const char *sql, Cells parameters, Table *problems, Error *error) {
    Query query = query_start(session, sql, parameters);
    while (query_next(&query))
        add_problem(problems, NO_TEXT, query_text(&query, 0));
    return finish(&query, problems, NO_TEXT, error);
}

void add_orphan_condition(Buffer *sql, const Model *model, const ModelTable *table, const ModelColumn *column) {
    const ModelTable *target = &model->items[column->target];
    sql_add(sql, "%s.%s IS NOT NULL AND NOT EXISTS (SELECT 1 FROM %s target WHERE target.id = %s.%s", table->name,
            column->name, target->name, table->name, column->name);
    if (model_column(table, "layer_id") && model_column(target, "layer_id"))
        sql_add(sql, " AND +target.layer_id = %s.layer_id", table->name);
    sql_add(sql, ")");
}

static bool check_table(Session *session, const Model *model, const ModelTable *table, Table *problems, Error *error) {
    Buffer sql = {0};
    bool ok = true;
    for (Index i = 0; ok && i < table->columns.count; i++, sql.length = 0) {
        const ModelColumn *column = &table->columns.items[i];
        if (!column_is_reference(column))
            continue;
        sql_add(
            &sql,
            "SELECT orphans || ' rows of %s refer to missing rows of %s' FROM (SELECT count(*) AS orphans FROM %s WHERE ",
            table->name, model->items[column->target].name, table->name);
        add_orphan_condition(&sql, model, table, column);
        sql_add(&sql, ") WHERE orphans");
        ok = list_problems(session, buffer_string(&sql), NO_CELLS, problems, error);
    }
    buffer_free(&sql);
    return ok;
}

static bool check_tables(Session *session, Table *problems, Error *error) {
    Model model = {0};
    bool ok = model_load(schema_version(), &model, error);
    for (Index i = 0; i < model.count; i++)
        for (Index at = 0; ok && at < model.items[i].indexes.count; at++)
            ok = list_problems(
                session, "SELECT 'the index ' || ?1 || ' is missing' WHERE ?1 NOT IN (SELECT name FROM sqlite_master)",
                CELLS(cell_string(model.items[i].indexes.items[at].name)), problems, error);
    for (Index i = 0; ok && i < model.count; i++)
        ok = check_table(session, &model, &model.items[i], problems, error);
    model_free(&model);

    return ok;
}

bool check_rules(Session *session, const char *path, int64_t layer_id, Text layer, Table *problems, Error *error) {
    Buffer problem = {0};
    Query rule = query_file(session, path, CELLS(cell_integer(layer_id)));
    for (; query_next(&rule); problem.length = 0) {
        buffer_printf(&problem, "it is not true that %s", query_text(&rule, 0).bytes);
        add_problem(problems, layer, buffer_text(&problem));
    }
    buffer_free(&problem);
    return query_finish(&rule, error);
}

static bool check_layer(Session *session, int64_t layer_id, Text layer, bool is_summary, Table *problems,
                        Error *error) {
    Buffer tables = {0}, problem = {0};
    bool ok = check_rules(session, RECORD_RULES, layer_id, layer, problems, error) &&
              (is_summary ? check_rules(session, "schema/checks/summary.sql", layer_id, layer, problems, error)
                          : compare_derived(session, layer_id, &tables, error));
    buffer_printf(&problem, "what is stored in %s differs from what the layer's records give", buffer_string(&tables));
    if (tables.length || !ok)
        add_problem(problems, layer, ok ? buffer_text(&problem) : text_of(error->message));
    buffer_free(&tables);
    buffer_free(&problem);
    return ok || error->kind != ERROR_INTERRUPTED;
}

bool session_check(Session *session, Table *problems, Error *error) {
    table_add_column(problems, TEXT("layer"));
    table_add_column(problems, TEXT("problem"));
    if (!list_problems(session, "SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok'", NO_CELLS,
                       problems, error))
        return false;
    if (table_row_count(problems))
        return true;
    bool ok =
        check_tables(session, problems, error) &&
        list_problems(
            session,
            "SELECT 'the view ' || name || ' is missing' FROM _views WHERE name NOT IN (SELECT name FROM sqlite_master WHERE type = 'view')",
            NO_CELLS, problems, error);
    Query layer = query_start(session, "SELECT id, name, is_summary FROM layers", NO_CELLS);
    while (ok && query_next(&layer))
        ok = check_layer(session, query_integer(&layer, 0), query_text(&layer, 1), query_integer(&layer, 2) == 1,
                         problems, error);
    return finish(&layer, problems, NO_TEXT, error) && ok;
}
