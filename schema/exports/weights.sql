-- What the stacks of layer ?1 weigh in each metric, or with their text in the one named ?2.
-- ?3 to ?6 are the earliest time, the time to stop at, a pid and a tid, or NULL.
-- A stretch of time has only the metrics that single samples and stall reports carry.
SELECT iif(?2 IS NULL, NULL, replace({stack_text(w.stack_id)}, '_[i]', '')), {sum(w.weight)}, w.stack_id, w.metric_id
FROM (
    SELECT metric_id, track_id, stack_id, weight FROM sample_weights WHERE layer_id = ?1 AND ?3 IS NULL AND ?4 IS NULL
    UNION ALL
    SELECT m.id, timed.track_id, timed.stack_id, iif(m.name = 'samples', timed.count, timed.weight)
    FROM ({timed_weights(?1)}) timed CROSS JOIN sample_metrics m ON m.layer_id = ?1 AND (m.is_default OR m.name = 'samples')
    WHERE coalesce(?3, ?4) IS NOT NULL AND timed.is_work AND (?3 IS NULL OR timed.last_ns >= ?3) AND (?4 IS NULL OR timed.first_ns < ?4)) w
CROSS JOIN tracks t ON t.id = w.track_id CROSS JOIN sample_metrics m ON m.id = w.metric_id
WHERE (?5 IS NULL OR t.pid = ?5) AND (?6 IS NULL OR t.tid = ?6) AND coalesce(m.name = ?2, true)
GROUP BY w.stack_id, w.metric_id
ORDER BY w.stack_id
