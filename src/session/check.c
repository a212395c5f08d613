#include "session/check.h"

#include "base/embedded.h"
#include "session/catalog.h"
#include "session/query.h"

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

static bool check_references(Session *session, Table *problems, Error *error) {
    Buffer table = {0};
    const char *filter;
    bool ok = true;
    for (Text position = NO_TEXT; ok && next_layer_table(&position, &table, &filter);)
        ok = list_problems(
            session,
            "SELECT printf('%d rows of %s refer to missing rows of %s', count(*), ?1, parent) FROM pragma_foreign_key_check(?1) GROUP BY parent",
            CELLS(cell_text(buffer_text(&table))), problems, error);
    buffer_free(&table);
    return ok;
}

static bool check_totals(Session *session, int64_t layer_id, Text layer, Table *problems, Error *error) {
    Buffer problem = {0};
    Query rule = query_start(session, embedded_text("schema/checks.sql"), CELLS(cell_integer(layer_id)));
    while (query_next(&rule)) {
        double first = query_real(&rule, 1), second = query_real(&rule, 2);
        /* Sums past 2^53 are rounded, and stored totals stop at 2^63. */
        if (fabs(first - second) <= (fabs(first) < 0x1p53 ? 0 : fabs(first) * 1e-9) || fmin(first, second) >= 0x1p63)
            continue;
        problem.length = 0;
        buffer_printf(&problem, "it is not true that %s (%.0f against %.0f)", query_text(&rule, 0).bytes, first,
                      second);
        add_problem(problems, layer, buffer_text(&problem));
    }
    buffer_free(&problem);
    return finish(&rule, problems, layer, error);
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
        check_references(session, problems, error) &&
        list_problems(
            session,
            "SELECT 'the view ' || name || ' is missing' FROM _views WHERE name NOT IN (SELECT name FROM sqlite_master)",
            NO_CELLS, problems, error);
    Query layer = query_start(session, "SELECT id, name FROM layers", NO_CELLS);
    while (ok && query_next(&layer))
        ok = check_totals(session, query_integer(&layer, 0), query_text(&layer, 1), problems, error);
    return finish(&layer, problems, NO_TEXT, error) && ok;
}
