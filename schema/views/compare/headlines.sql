CREATE VIEW headlines (
    -- One of the few figures that sum up a layer. Comparisons lead with them.
    layer, layer_id,
    name, -- What it measures.
    unit, -- ns or samples.
    count, -- How many steps, launches, spans, frames, samples or stalls it rests on.
    value, -- The figure, in that unit.
    is_total -- 1 if it grows with the length of the capture; 0 for a mean or percentile.
) AS
SELECT 'step time', 'ns', count, value, 0 FROM step_times WHERE layer_id = :layer
UNION ALL
SELECT figure, 'ns', sum(launches), {sum(iif(figure = 'GPU span', span_ns, busy_ns))}, 1
FROM gpu_summary CROSS JOIN (SELECT 'GPU busy time' AS figure UNION ALL SELECT 'GPU span')
WHERE layer_id = :layer
GROUP BY figure
UNION ALL
SELECT 'traced time', 'ns', 1, coalesce(l.end_ns - l.start_ns, 0), 1
FROM layers l CROSS JOIN layer_contents has ON has.layer_id = l.id
WHERE l.id = :layer AND has.trace AND NOT has.steps AND NOT has.launches
UNION ALL
SELECT lane || ' covered time', 'ns', count(*), {sum(covered_ns)}, 1
FROM (
    SELECT lane,
        {newly_covered(lane; true)} AS covered_ns
    FROM (
        SELECT iif(t.kind = 'gpu', 'GPU', i.category) AS lane, i.start_ns, i.start_ns + i.duration_ns AS end_ns
        FROM tracks t CROSS JOIN _intervals i ON i.layer_id = t.layer_id AND i.track_id = t.id
        WHERE t.layer_id = :layer AND t.table_name IS NOT NULL AND coalesce(t.gpu_state, 'Active') = 'Active'))
GROUP BY lane
UNION ALL
SELECT figure, 'ns', command_buffers, round(1e6 * iif(figure = 'stage covered time', covered_ms, gpu_ms)), 1
FROM stage_summary CROSS JOIN (SELECT 'stage covered time' AS figure UNION ALL SELECT 'command buffer GPU time')
WHERE layer_id = :layer
UNION ALL
-- Process ids change from run to run, so the process with the most frames of a kind speaks for it.
SELECT figure || ' (' || coalesce(kind, '') || ')', 'ns', max(intervals),
    round(1e6 * CASE figure WHEN 'frame p50' THEN p50_ms WHEN 'frame p95' THEN p95_ms WHEN 'frame p99' THEN p99_ms ELSE max_ms END), 0
FROM frame_summary
CROSS JOIN (SELECT 'frame p50' AS figure UNION ALL SELECT 'frame p95' UNION ALL SELECT 'frame p99' UNION ALL SELECT 'longest frame')
WHERE layer_id = :layer AND p50_ms IS NOT NULL
GROUP BY kind, figure
UNION ALL
SELECT 'busy samples', 'samples', busy, busy, 1
FROM (
    SELECT {sum(weight - idle_weight)} AS busy
    FROM _stack_weights WHERE layer_id = :layer AND NOT is_stall GROUP BY layer_id)
UNION ALL
SELECT 'stalled time', 'ns', stalls, total_ms * 1000000, 1 FROM stall_summary WHERE layer_id = :layer;
