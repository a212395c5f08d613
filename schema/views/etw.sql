CREATE VIEW sample_windows (
    -- One ETW process, from its first sample to its last. Its own events count only inside this window.
    layer, layer_id,
    pid, -- Process id.
    begin_qpc, -- The first sample, in clock ticks; NULL for xperf, which has none.
    end_qpc, -- The last sample, likewise.
    seconds, -- The window's length; NULL if no frame in it gives the frequency.
    samples -- How many samples.
) AS
SELECT
    layer, layer_id, pid, iif(in_ticks, first_time, NULL), iif(in_ticks, last_time, NULL),
    1.0 * (last_time - first_time) / iif(in_ticks, (
        SELECT frequency FROM app_events e
        WHERE e.layer_id = w.layer_id AND e.pid = w.pid AND e.qpc BETWEEN first_time AND last_time AND frequency > 0), 1e9),
    samples
FROM (
    SELECT
        l.name AS layer, l.id AS layer_id, t.pid, min(n.first_time) AS first_time, max(n.last_time) AS last_time,
        sum(n.samples) AS samples, (SELECT qpc IS NOT NULL FROM samples WHERE layer_id = l.id) AS in_ticks
    FROM layers l CROSS JOIN sample_totals n ON n.layer_id = l.id CROSS JOIN tracks t ON t.id = n.track_id
    WHERE l.format = 'etw'
    GROUP BY l.id, l.name, t.pid) w;

CREATE VIEW frame_intervals (
    -- The time between two frames of one kind in a row, inside the window and with no reset between them.
    layer, layer_id,
    pid, -- Process id.
    kind, -- The kind of frame.
    qpc, -- The later frame, in clock ticks.
    time_ns, -- The later frame, in ns; NULL with no frequency.
    duration_ms -- The time since the earlier one, in ms; NULL with no frequency.
) AS
SELECT layer, layer_id, pid, kind, qpc, time_ns, 1e3 * (qpc - previous_qpc) / frequency
FROM (
    SELECT *, lag(qpc) OVER (PARTITION BY layer_id, layer, pid, kind, resets ORDER BY qpc, id) AS previous_qpc
    FROM (
        SELECT
            w.layer, w.layer_id, w.pid, e.id, e.event, e.name AS kind, e.qpc, e.time_ns,
            max(e.frequency) OVER (PARTITION BY w.layer_id, w.layer, w.pid) AS frequency,
            sum(e.event = 'Marker') OVER (PARTITION BY w.layer_id, w.layer, w.pid ORDER BY e.qpc, e.id) AS resets
        FROM sample_windows w
        CROSS JOIN app_events e ON e.layer_id = w.layer_id AND e.pid = w.pid AND e.qpc BETWEEN w.begin_qpc AND w.end_qpc
        WHERE e.event = 'Frame' OR (e.event = 'Marker' AND e.name = 'PerformanceMetricsReset'))
    WHERE event = 'Frame')
WHERE previous_qpc IS NOT NULL;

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
SELECT
    layer, layer_id, pid, kind, count(*),
    min(duration_ms) FILTER (WHERE 100 * position >= 50 * size),
    min(duration_ms) FILTER (WHERE 100 * position >= 95 * size),
    min(duration_ms) FILTER (WHERE 100 * position >= 99 * size)
FROM (
    SELECT layer, layer_id, pid, kind, duration_ms, row_number() OVER same_kind AS position, count(*) OVER same_kind AS size
    FROM frame_intervals
    WINDOW same_kind AS (PARTITION BY layer_id, layer, pid, kind ORDER BY duration_ms
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
GROUP BY layer_id, layer, pid, kind;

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
