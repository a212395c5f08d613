#include "analysis/trace_events.h"

#include "session/sql_source.h"

bool add_trace_keys(Buffer *out, Session *session, int64_t layer_id, Error *error) {
    return session_text(session,
                        "SELECT substr(l.metadata, 2, length(l.metadata) - 2) || ','"
                        " FROM layers l JOIN layer_contents has ON has.layer_id = l.id"
                        " WHERE l.id = ?1 AND has.trace AND l.metadata <> '{}'",
                        CELLS(cell_integer(layer_id)), out, error);
}

bool each_trace_event(Session *session, int64_t layer_id, Window window, EventHandler handle, void *context,
                      Error *error) {
    Statements selects = {0};
    Buffer sql = {0};
    bool ok = true, wants_more = true;
    load_statements("schema/exports/events.sql", &selects);
    for (Index i = 0; ok && wants_more && i < selects.list.count; i++, sql.length = 0) {
        Text select = selects.list.items[i].sql;
        buffer_printf(
            &sql,
            "WITH events(phase, pid, tid, category, name, start, length, id, scope, args, lane, argument_values) AS (%.*s)"
            " SELECT * FROM events WHERE phase = 'M'"
            " OR (?2 IS NULL OR start >= ?2 OR start + length > ?2) AND (?3 IS NULL OR start < ?3)",
            (int)select.length, select.bytes);
        Query event =
            query_start(session, buffer_string(&sql),
                        CELLS(cell_integer(layer_id), cell_integer(window.from_ns), cell_integer(window.to_ns)));
        while (wants_more && query_next(&event))
            wants_more = handle(context, &event);
        ok = query_finish(&event, error);
    }
    buffer_free(&sql);
    statements_free(&selects);
    return ok;
}
