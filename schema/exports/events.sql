-- The events of layer ?1 for `tsdb export --format chrome`. Each statement gives, in this order:
--   phase, pid, tid, category, name, start_ns, duration_ns, id, scope, args, lane, argument_values
-- Where there are argument values, `args` is still their template: the exporter fills it in far faster than SQL can.
-- Phase b stands for a pair of b and e, and phase M for a name, with its kind as the category.
-- Spans with a lane name may overlap, and come in order of start: the exporter spreads them over as many threads as it
-- takes, since viewers need a thread's spans to nest.

SELECT DISTINCT 'M', pid, NULL, 'process_name', process_name, NULL, NULL, NULL, NULL, NULL, NULL, NULL
FROM tracks
WHERE layer_id = ?1 AND process_name IS NOT NULL AND pid IS NOT NULL;

SELECT DISTINCT 'M', t.pid, t.tid, 'thread_name', t.name, NULL, NULL, NULL, NULL, NULL, NULL, NULL
FROM tracks t
WHERE t.layer_id = ?1 AND t.name IS NOT NULL AND t.kind <> 'async' AND t.table_name IS NULL
    AND (SELECT NOT stalls AND NOT stages FROM layer_contents WHERE layer_id = ?1);

SELECT iif(t.kind = 'async', 'b', 'X'), t.pid, t.tid, e.category, e.name, e.start_ns, e.duration_ns,
    iif(t.kind = 'async', t.id, NULL), NULL, {template(e)}
FROM tracks t CROSS JOIN _intervals e ON e.layer_id = ?1 AND e.track_id = t.id
WHERE t.layer_id = ?1 AND t.table_name IS NULL;

SELECT 'X', t.pid, t.tid, e.event_category, e.kernel_name, e.start_ns, e.duration_ns, NULL, NULL, {template(e)}
FROM tracks t CROSS JOIN launches e ON e.layer_id = ?1 AND e.track_id = t.id
WHERE t.layer_id = ?1;

SELECT 'i', t.pid, t.tid, e.category, e.name, e.time_ns, NULL, NULL, e.scope, {template(e)}
FROM instants e CROSS JOIN tracks t ON t.id = e.track_id
WHERE e.layer_id = ?1;

SELECT 'C', t.pid, t.tid, e.category, e.name, e.time_ns, NULL, e.counter_id, NULL, {template(e)}
FROM counters e CROSS JOIN tracks t ON t.id = e.track_id
WHERE e.layer_id = ?1;

SELECT e.phase, t.pid, t.tid, e.category, e.name, e.time_ns, NULL, e.flow_id, e.binding, {template(e)}
FROM flows e CROSS JOIN tracks t ON t.id = e.track_id
WHERE e.layer_id = ?1;

SELECT 'X', d.pid, NULL, d.category, d.name, d.start_ns, d.duration_ns, NULL, NULL, d.args,
    coalesce(t.name, d.category, '') || coalesce(' (' || t.gpu_state || ')', ''), NULL
FROM tracks t CROSS JOIN interval_details d ON d.layer_id = ?1 AND d.track_id = t.id
WHERE t.layer_id = ?1 AND t.table_name IS NOT NULL
ORDER BY t.id, d.start_ns;

SELECT 'X', NULL, NULL, 'stage', {encoder_name(stages)}, start_ns, duration_ns, NULL, NULL,
    json_object('command_buffer', command_buffer, 'stage', stage, 'dispatches', dispatches), 'GPU', NULL
FROM stages
WHERE layer_id = ?1
ORDER BY start_ns;

SELECT 'i', t.pid, t.tid, 'sample', {leaf_name(s.stack_id)}, s.time_ns, NULL, NULL, 't',
    json_object('count', s.count, 'processor', s.processor), NULL, NULL
FROM samples s CROSS JOIN tracks t ON t.id = s.track_id
WHERE s.layer_id = ?1 AND s.time_ns IS NOT NULL;

SELECT 'X', pid, NULL, 'frame', kind, coalesce(previous_ns, time_ns - length_ns), time_ns - coalesce(previous_ns, time_ns - length_ns),
    NULL, NULL, '{}', 'Frames: ' || coalesce(kind, ''), NULL
FROM (
    -- Each end is rounded apart, so take a frame's start from the end of the one before, where they touch.
    SELECT *, iif(abs(time_ns - length_ns - lag(time_ns) OVER in_time) < 3, lag(time_ns) OVER in_time, NULL) AS previous_ns
    FROM (SELECT *, CAST(round(duration_ms * 1e6) AS INTEGER) AS length_ns FROM frame_intervals WHERE layer_id = ?1)
    WHERE time_ns IS NOT NULL AND length_ns IS NOT NULL
    WINDOW in_time AS (PARTITION BY pid, kind ORDER BY qpc))
ORDER BY pid, kind, qpc;

SELECT 'i', pid, NULL, 'marker', coalesce(name, ''), time_ns, NULL, NULL, 'p', '{}', NULL, NULL
FROM app_events
WHERE layer_id = ?1 AND event = 'Marker' AND time_ns IS NOT NULL;

SELECT 'C', e.pid, NULL, 'snapshot', v.counter || coalesce(' (core ' || e.core || ')', ''), e.time_ns, NULL, NULL, NULL,
    json_object('total', v.value), NULL, NULL
FROM snapshot_values v CROSS JOIN app_events e ON e.id = v.app_event_id
WHERE v.layer_id = ?1 AND e.time_ns IS NOT NULL;

SELECT 'X', pid, NULL, 'stall', 'stall', start_ns, duration_ms * 1000000, NULL, NULL,
    json_object('reports', reports, 'scheduling_group', scheduling_group, 'logged_at', logged_at),
    coalesce(host || ' ', '') || 'shard ' || coalesce(shard, '?'), NULL
FROM stalls
WHERE layer_id = ?1 AND start_ns IS NOT NULL
ORDER BY track_id, start_ns;
