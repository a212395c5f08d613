#include "analysis/stalls/stall_facts.h"

#include "session/sql/query.h"

bool sum_up_stalls(Session *session, int64_t layer_id, int64_t minimum_ms, StallSummary *summary, Error *error) {
    Query row =
        query_start(session,
                    "SELECT stalls, (SELECT count(*) FROM stalls WHERE layer_id = ?1 AND duration_ms >= ?2),"
                    " suppressed, total_ms, min_ms, p50_ms, p95_ms, p99_ms, p999_ms, max_ms, avg_ms, is_lower_bound"
                    " FROM stall_summary WHERE layer_id = ?1",
                    CELLS(cell_integer(layer_id), cell_integer(minimum_ms)));
    query_next(&row);
    int64_t *integers[] = {&summary->stalls,  &summary->long_stalls, &summary->suppressed, &summary->total_ms,
                           &summary->min_ms,  &summary->p50_ms,      &summary->p95_ms,     &summary->p99_ms,
                           &summary->p999_ms, &summary->max_ms};
    int column = 0;
    for (; column < (int)COUNT_OF(integers); column++)
        *integers[column] = query_integer(&row, column);
    summary->avg_ms = query_real(&row, column);
    summary->is_lower_bound = query_integer(&row, column + 1) == 1;
    return query_finish(&row, error);
}

bool find_source_lines(Session *session, int64_t layer_id, int64_t frame_id, Table *lines, Error *error) {
    return session_table(
        session,
        "SELECT symbol, coalesce(' at ' || file || coalesce(':' || line, ''), ''), depth FROM ("
        " SELECT symbol, file, line, 0 AS depth FROM frames WHERE id = ?1 AND symbol IS NOT NULL UNION ALL"
        " SELECT symbol, file, line, depth FROM inlined_callers WHERE layer_id = ?2 AND frame_id = ?1) ORDER BY depth",
        CELLS(cell_integer(frame_id), cell_integer(layer_id)), lines, error);
}

bool find_marked_stacks(Session *session, int64_t layer_id, Table *stacks, Error *error) {
    return session_table(session, "SELECT marked_stack, weight FROM folded_stacks WHERE layer_id = ?1",
                         CELLS(cell_integer(layer_id)), stacks, error);
}

bool find_kernel_stacks(Session *session, int64_t layer_id, Table *stacks, Error *error) {
    return session_table(session,
                         "SELECT kernel_stack, reports, total_ms FROM stall_kernel_stacks WHERE layer_id = ?1"
                         " AND kernel_stack IS NOT NULL ORDER BY total_ms DESC, kernel_stack LIMIT 10",
                         CELLS(cell_integer(layer_id)), stacks, error);
}

bool add_frame_location(Buffer *out, Session *session, int64_t frame_id, Error *error) {
    return session_text(session, "SELECT coalesce((SELECT location FROM frames WHERE id = ?1), '<no stack>')",
                        CELLS(cell_integer(frame_id)), out, error);
}

bool make_each_report_a_stall(Session *session, Error *error) {
    return session_run(session,
                       "DELETE FROM stalls; UPDATE stall_reports SET stall_id = id, weight_ms = reported_ms;"
                       "INSERT INTO stalls (id, layer_id, track_id, duration_ms, reports)"
                       " SELECT id, layer_id, 0, reported_ms, 1 FROM stall_reports",
                       error);
}

bool drop_short_stalls(Session *session, int64_t minimum_ms, Error *error) {
    return session_execute(session,
                           "DELETE FROM stall_reports WHERE stall_id IN (SELECT id FROM stalls WHERE duration_ms < ?1)",
                           CELLS(cell_integer(minimum_ms)), error);
}
