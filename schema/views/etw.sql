CREATE VIEW sample_windows (
    -- One ETW process, from its first sample to its last. Its own events count only inside this window.
    layer, layer_id,
    pid, -- Process id.
    begin_qpc, -- The first sample, in clock ticks; NULL for xperf, which has none.
    end_qpc, -- The last sample, likewise.
    seconds, -- The window's length; NULL if no frame in it gives the frequency.
    samples -- How many samples.
) AS
SELECT l.name, l.id, {0}, iif({4}, {1}, NULL), iif({4}, {2}, NULL),
    1.0 * ({2} - {1}) / iif({4}, (
        SELECT frequency FROM app_events WHERE layer_id = l.id AND pid = {0} AND qpc BETWEEN {1} AND {2} AND frequency > 0), 1e9),
    {3}
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(t.pid, min(first_time), max(last_time), sum(samples),
        (SELECT qpc IS NOT NULL FROM samples WHERE layer_id = l.id)) AS fields
    FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id
    WHERE n.layer_id = l.id
    GROUP BY t.pid))) packed
WHERE l.format = 'etw';

CREATE VIEW frame_intervals (
    -- The time between two frames of one kind in a row, inside the window and with no reset between them.
    layer, layer_id,
    pid, -- Process id.
    kind, -- The kind of frame.
    qpc, -- The later frame, in clock ticks.
    time_ns, -- The later frame, in ns; NULL with no frequency.
    duration_ms -- The time since the earlier one, in ms; NULL with no frequency.
) AS
SELECT w.layer, w.layer_id, w.pid, e.name, e.qpc, e.time_ns, 1e3 * {1} / {2}
FROM sample_windows w CROSS JOIN json_each((SELECT json_group_array(json_array(id, ticks, frequency)) FROM (
    SELECT id, frequency, qpc - lag(qpc) OVER (PARTITION BY name, resets ORDER BY qpc, id) AS ticks
    FROM (
        SELECT id, event, name, qpc, max(frequency) OVER () AS frequency, sum(event = 'Marker') OVER (ORDER BY qpc, id) AS resets
        FROM app_events
        WHERE layer_id = w.layer_id AND pid = w.pid AND qpc BETWEEN w.begin_qpc AND w.end_qpc
            AND (event = 'Frame' OR (event = 'Marker' AND name = 'PerformanceMetricsReset')))
    WHERE event = 'Frame')
WHERE ticks IS NOT NULL)) packed CROSS JOIN app_events e ON e.id = {0};

CREATE VIEW frame_summary (
    -- One process and kind of frame. Percentiles are nearest-rank.
    layer, layer_id,
    pid, -- Process id.
    kind, -- The kind of frame.
    intervals, -- How many frame intervals.
    p50_ms, -- The 50th percentile, in ms.
    p95_ms, -- The 95th percentile, in ms.
    p99_ms -- The 99th percentile, in ms.
) AS
SELECT l.name, l.id, {0}, {1}, {2}, {3}, {4}, {5}
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(pid, kind, count(*),
        min(duration_ms) FILTER (WHERE 100 * position >= 50 * size),
        min(duration_ms) FILTER (WHERE 100 * position >= 95 * size),
        min(duration_ms) FILTER (WHERE 100 * position >= 99 * size)) AS fields
    FROM (
        SELECT pid, kind, duration_ms, row_number() OVER same_kind AS position, count(*) OVER same_kind AS size
        FROM frame_intervals WHERE layer_id = l.id
        WINDOW same_kind AS (PARTITION BY pid, kind ORDER BY duration_ms ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
    GROUP BY pid, kind))) packed;

CREATE VIEW snapshot_deltas (
    -- One process, core and counter.
    layer, layer_id,
    pid, -- Process id.
    core, -- The core.
    counter, -- The counter's name.
    delta -- Its last total in the window less its first, in the counter's own unit.
) AS
SELECT layer, layer_id, pid, core, counter, delta
FROM (
    SELECT
        w.layer, w.layer_id, w.pid, e.core, v.counter, row_number() OVER in_time AS position,
        last_value(v.value) OVER in_time - v.value AS delta
    FROM sample_windows w
    CROSS JOIN app_events e ON e.layer_id = w.layer_id AND e.pid = w.pid AND e.qpc BETWEEN w.begin_qpc AND w.end_qpc
    CROSS JOIN snapshot_values v ON v.layer_id = e.layer_id AND v.app_event_id = e.id
    WINDOW in_time AS (PARTITION BY w.layer_id, w.layer, w.pid, e.core, v.counter ORDER BY e.qpc, e.id
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
WHERE position = 1;
