-- The stacks of layer ?1 and their weights, in samples or ms. ?2 leaves out what is idle.
-- ?3 to ?6 are the earliest time, the time to stop at, a pid and a tid, or NULL.
SELECT replace({stack_text(w.stack_id)}, '_[i]', '') AS folded_stack, w.weight
FROM (
    SELECT stack_id, total(weight) AS weight
    FROM (
        SELECT s.stack_id, s.count AS weight, t.pid, t.tid, s.time_ns AS first_ns, s.time_ns AS last_ns
        FROM samples s CROSS JOIN tracks t ON t.id = s.track_id
        WHERE s.layer_id = ?1 AND (NOT ?2 OR {is_work(s; t)})
        UNION ALL
        SELECT r.stack_id, r.weight_ms, t.pid, t.tid,
            s.start_ns + (r.reported_ms - r.weight_ms) * 1000000, s.start_ns + r.reported_ms * 1000000
        FROM stall_reports r CROSS JOIN stalls s ON s.id = r.stall_id CROSS JOIN tracks t ON t.id = s.track_id
        WHERE r.layer_id = ?1)
    WHERE (?3 IS NULL OR last_ns >= ?3) AND (?4 IS NULL OR first_ns < ?4) AND (?5 IS NULL OR pid = ?5) AND (?6 IS NULL OR tid = ?6)
    GROUP BY stack_id) w
ORDER BY folded_stack
