#include "session/summary.h"

#include "session/sql/model.h"
#include "session/sql/query.h"
#include "session/sql/view_source.h"

/* In the order in which they can be emptied: the intervals are found through their ranges. */
static const char *const event_tables[] = {
    "launch_gaps", "launches", "steps",           "_step_spans",   "intervals", "interval_ranges",
    "instants",    "counters", "flows",           "argument_sets", "samples",   "snapshot_values",
    "app_events",  "stages",   "command_buffers", "stall_reports", "stalls"};

bool is_event_table(const char *name) {
    for (size_t i = 0; i < COUNT_OF(event_tables); i++)
        if (strcmp(event_tables[i], name) == 0)
            return true;
    return false;
}

static bool keep_view(Session *session, int64_t id, Session *source, int64_t source_id, const ViewDefinition *view,
                      Error *error) {
    Buffer rows = {0};
    bool ok = session_text(source, view->packing, CELLS(cell_integer(source_id)), &rows, error) &&
              (text_is(buffer_text(&rows), "[]") ||
               session_execute(session, "INSERT INTO kept_rows (layer_id, view_name, content) VALUES (?1, ?2, ?3)",
                               CELLS(cell_integer(id), cell_string(view->name), cell_text(buffer_text(&rows))), error));
    buffer_free(&rows);
    return ok;
}

static bool has_any(const Table *contents, const char *words) {
    for (Text rest = text_of(words); rest.length;)
        if (table_cell(contents, 0, table_column_named(contents, text_take_word(&rest))).integer)
            return true;
    return false;
}

bool keep_summary(Session *session, int64_t id, Session *source, int64_t source_id, Error *error) {
    /* layer_contents finds these in the event tables, so a summary records them in its traits. */
    static const char *const remembered[] = {"events", "moments"};
    const ViewDefinitions *views = view_definitions();
    Buffer traits = {0};
    Table contents = {0};
    bool ok = session_table(source, "SELECT * FROM layer_contents WHERE layer_id = ?1", CELLS(cell_integer(source_id)),
                            &contents, error);
    for (size_t i = 0; ok && i < COUNT_OF(remembered); i++)
        if (has_any(&contents, remembered[i]))
            buffer_printf(&traits, " %s", remembered[i]);
    for (Index i = 0; ok && i < views->count; i++)
        ok = !has_any(&contents, views->items[i].kept_if) ||
             keep_view(session, id, source, source_id, &views->items[i], error);
    ok = ok && session_execute(session, "UPDATE layers SET is_summary = 1, traits = traits || ?2 WHERE id = ?1",
                               CELLS(cell_integer(id), cell_text(buffer_text(&traits))), error);
    buffer_free(&traits);
    table_free(&contents);
    return ok;
}

bool summarize_layer(Session *session, int64_t id, Error *error) {
    Buffer sql = {0};
    bool ok = keep_summary(session, id, session, id, error);
    for (size_t i = 0; ok && i < COUNT_OF(event_tables); i++, sql.length = 0) {
        sql_add(&sql, "DELETE FROM %s WHERE %s", event_tables[i], layer_filter(event_tables[i]));
        ok = session_execute(session, buffer_string(&sql), CELLS(cell_integer(id)), error);
    }
    buffer_free(&sql);
    return ok;
}

#define SOURCE "iif(source = '-', 'standard input', coalesce(source_path, source))"

bool check_has_events(Session *session, int64_t id, const char *what, Error *error) {
    Query layer = query_start(session, "SELECT name, " SOURCE " FROM layers WHERE id = ?1 AND is_summary",
                              CELLS(cell_integer(id)));
    bool ok =
        !query_next(&layer) ||
        fail(error,
             "%s is a summary, and %s needs single events; its source was %s, which can be imported without --summary",
             query_text(&layer, 0).bytes, what, query_text(&layer, 1).bytes);
    return query_finish(&layer, error) && ok;
}

/* The name to warn of if `table` is read inside `view`, or NULL. Each of our views says for itself whether it needs
 * events, and so answers for the private views and common tables inside it. */
static const char *name_without_summaries(Text table, Text view) {
    const ViewDefinitions *views = view_definitions();
    for (Index i = 0; i < views->count; i++)
        if (text_is_ignoring_case(view, views->items[i].name))
            return views->items[i].needs_events ? views->items[i].name : NULL;
    for (size_t i = 0; i < COUNT_OF(event_tables) && !text_starts(view, "_"); i++)
        if (text_is_ignoring_case(table, event_tables[i]))
            return event_tables[i];
    return NULL;
}

/* An authorizer that leaves the first such name in *found. */
static int find_event_read(void *found, int action, const char *table, const char *column, const char *database,
                           const char *view) {
    (void)column, (void)database;
    const char **name = found;
    if (action == SQLITE_READ && !*name)
        *name = name_without_summaries(text_of(table), text_of(view));
    return action == SQLITE_PRAGMA ? SQLITE_IGNORE : SQLITE_OK; /* Merely preparing a pragma can run it. */
}

bool remark_on_summaries(Session *session, const char *sql, Buffer *remark, Error *error) {
    int64_t summaries = 0;
    if (!session_integer(session, "SELECT count(*) FROM layers WHERE is_summary", NO_CELLS, &summaries, error))
        return false;
    const char *name = NULL;
    sqlite3_stmt *statement;
    sqlite3_set_authorizer(session->db, find_event_read, (void *)&name);
    while (summaries && *sql && sqlite3_prepare_v2(session->db, sql, -1, &statement, &sql) == SQLITE_OK)
        sqlite3_finalize(statement);
    sqlite3_set_authorizer(session->db, NULL, NULL);
    return !name ||
           session_text(session,
                        "SELECT printf('%s has no rows of %s%s, which is a summary; its source was %s', ?1, name,"
                        " iif(count(*) > 1, printf(' (or of %d more)', count(*) - 1), ''), " SOURCE "), min(id)"
                        " FROM layers WHERE is_summary",
                        CELLS(cell_string(name)), remark, error);
}
