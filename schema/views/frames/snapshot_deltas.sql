-- contents: 'frames', 'How much did each of a program''s counters grow?', 0
-- summaries: keep its rows if it has sample_windows
CREATE VIEW snapshot_deltas (
    -- One process, core and counter.
    layer, layer_id,
    pid, -- Process id.
    core, -- The core.
    counter, -- The counter's name.
    delta -- Its last total in the window less its first, in the counter's own unit.
) AS
SELECT pid, core, counter, delta
FROM (
    SELECT w.pid, e.core, v.counter, row_number() OVER in_time AS position, last_value(v.value) OVER in_time - v.value AS delta
    FROM sample_windows w
    CROSS JOIN app_events e ON e.layer_id = w.layer_id AND e.pid = w.pid AND e.qpc BETWEEN w.begin_qpc AND w.end_qpc
    CROSS JOIN snapshot_values v ON v.layer_id = e.layer_id AND v.app_event_id = e.id
    WHERE w.layer_id = :layer
    WINDOW in_time AS (PARTITION BY w.pid, e.core, v.counter ORDER BY e.qpc, e.id
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
WHERE position = 1;
