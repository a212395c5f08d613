#include "analysis/trace_events.h"

#include "session/sql_source.h"

bool add_trace_keys(Buffer *out, Session *session, int64_t layer_id, Error *error) {
    Statements select = {0};
    load_statements("schema/exports/trace_keys.sql", &select);
    bool ok = session_text(session, select.list.items[0].sql.bytes, CELLS(cell_integer(layer_id)), out, error);
    statements_free(&select);
    return ok;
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
