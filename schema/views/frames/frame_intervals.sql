-- contents: 'frames', 'How long did each frame take?', 0
-- summaries: have no rows
CREATE VIEW frame_intervals (
    -- The time between two frames of one kind in a row, inside the window and with no reset between them.
    layer, layer_id,
    pid, -- Process id.
    kind, -- The kind of frame.
    qpc, -- The later frame, in clock ticks.
    time_ns, -- The later frame, in ns; NULL with no frequency.
    duration_ms -- The time since the earlier one, in ms; NULL with no frequency.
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
