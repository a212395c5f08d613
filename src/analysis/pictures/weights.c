#include "analysis/pictures/weights.h"

#include "session/sql/sql_source.h"

bool check_metric(Session *session, int64_t layer_id, const char *subject, const char *metric, Error *error) {
    Buffer others = {0};
    bool ok = !metric || session_text(session,
                                      "SELECT group_concat(name, ', ') FROM sample_metrics WHERE layer_id = ?1"
                                      " GROUP BY layer_id HAVING NOT max(name = ?2)",
                                      CELLS(cell_integer(layer_id), cell_string(metric)), &others, error);
    ok = ok &&
         (!others.length || fail(error, "%s has no metric %s; it has %s", subject, metric, buffer_string(&others)));
    buffer_free(&others);
    return ok;
}

bool load_metric(Session *session, int64_t layer_id, const char *metric, Buffer *name, Buffer *unit, Error *error) {
    Query found = query_start(
        session, "SELECT name, unit FROM sample_metrics WHERE layer_id = ?1 AND coalesce(name = ?2, is_default)",
        CELLS(cell_integer(layer_id), cell_string(metric)));
    if (query_next(&found)) {
        buffer_add(name, query_text(&found, 0));
        buffer_add(unit, query_text(&found, 1));
    }
    return query_finish(&found, error);
}

Query query_metrics(Session *session, int64_t layer_id, const char *metric) {
    return query_start(
        session,
        "SELECT id, name, unit, is_default FROM sample_metrics WHERE layer_id = ?1 AND coalesce(name = ?2, true) ORDER BY id",
        CELLS(cell_integer(layer_id), cell_string(metric)));
}

Query query_weights(Session *session, int64_t layer_id, const char *metric) {
    return query_file(session, "schema/exports/weights.sql", CELLS(cell_integer(layer_id), cell_string(metric)));
}

Query query_code(Session *session, int64_t layer_id) {
    return query_file(session, "schema/exports/lines.sql", CELLS(cell_integer(layer_id)));
}

Query query_stack(Session *session, int64_t stack_id) {
    return query_start(session,
                       "SELECT item.value FROM stacks s CROSS JOIN json_each(s.frame_ids) item"
                       " WHERE s.id = ?1 AND item.key >= s.opening",
                       CELLS(cell_integer(stack_id)));
}
