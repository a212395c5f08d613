-- The stacks of layer ?1 and their weights, in samples or ms. ?2 leaves out what is idle.
-- ?3 to ?6 are the earliest time, the time to stop at, a pid and a tid, or NULL.
SELECT replace({stack_text(w.stack_id)}, '_[i]', '') AS folded_stack, w.weight
FROM (
    SELECT timed.stack_id, total(timed.count) AS weight
    FROM ({timed_weights(?1)}) timed CROSS JOIN tracks t ON t.id = timed.track_id
    WHERE (NOT ?2 OR timed.is_work) AND (?3 IS NULL OR timed.last_ns >= ?3) AND (?4 IS NULL OR timed.first_ns < ?4)
        AND (?5 IS NULL OR t.pid = ?5) AND (?6 IS NULL OR t.tid = ?6)
    GROUP BY timed.stack_id) w
ORDER BY folded_stack
