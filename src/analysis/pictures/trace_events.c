#include "analysis/pictures/trace_events.h"

#include "session/sql/sql_source.h"

bool add_trace_keys(Buffer *out, Session *session, int64_t layer_id, Error *error) {
    Statements select = {0};
    load_statements("schema/exports/trace_keys.sql", &select);
    bool ok = session_text(session, select.list.items[0].sql.bytes, CELLS(cell_integer(layer_id)), out, error);
    statements_free(&select);
    return ok;
}

bool each_trace_event(Session *session, int64_t layer_id, EventHandler handle, void *context, Error *error) {
    Statements selects = {0};
    bool ok = true, wants_more = true;
    load_statements("schema/exports/events.sql", &selects);
    for (Index i = 0; ok && wants_more && i < selects.list.count; i++) {
        Query event = query_start(session, selects.list.items[i].sql.bytes, CELLS(cell_integer(layer_id)));
        while (wants_more && query_next(&event))
            wants_more = handle(context, &event);
        ok = query_finish(&event, error);
    }
    statements_free(&selects);
    return ok;
}
