CREATE VIEW _frame_intervals (
    -- The rows of frame_intervals. Other views read these, so that `tsdb query` does not warn that summaries lack theirs.
    layer, layer_id, pid, kind, qpc, time_ns, duration_ms
) AS
SELECT pid, name, qpc, time_ns, 1e3 * ticks / frequency
FROM (
    SELECT pid, name, qpc, time_ns, frequency, qpc - lag(qpc) OVER (PARTITION BY pid, name, resets ORDER BY qpc, id) AS ticks
    FROM (
        SELECT e.id, e.pid, e.event, e.name, e.qpc, e.time_ns, max(e.frequency) OVER (PARTITION BY e.pid) AS frequency,
            sum(e.event = 'Marker') OVER (PARTITION BY e.pid ORDER BY e.qpc, e.id) AS resets
        FROM sample_windows w
        CROSS JOIN app_events e ON e.layer_id = w.layer_id AND e.pid = w.pid AND e.qpc BETWEEN w.begin_qpc AND w.end_qpc
        WHERE w.layer_id = :layer AND (e.event = 'Frame' OR (e.event = 'Marker' AND e.name = 'PerformanceMetricsReset')))
    WHERE event = 'Frame')
WHERE ticks IS NOT NULL;
