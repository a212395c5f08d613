-- {headlines(layer; only_steps; metric)}: the columns of the view headlines. A NULL metric is the default.
SELECT 'step time' AS name, 'ns' AS unit, count, value, 0 AS is_total, median AS typical, 0 AS is_occasional
FROM step_times WHERE layer_id = {layer}
UNION ALL
SELECT figure.key, iif(figure.key = 'peak memory', 'bytes', 'ns'), 1, figure.value, figure.key <> 'peak memory', NULL, 0
FROM layers l CROSS JOIN json_each({measured(l)}) figure WHERE l.id = {layer}
UNION ALL
SELECT figure, 'ns', sum(launches), iif(figure = 'GPU span',
    {sum(span_ns)},
    {sum(covered_ns)}), 1, NULL, 0
FROM (
    SELECT launches, span_ns, covered_ns FROM device_totals
    WHERE layer_id = {layer} AND part = iif({only_steps}, 'in_steps', 'all'))
CROSS JOIN (SELECT 'GPU busy time' AS figure UNION ALL SELECT 'GPU span')
GROUP BY figure
UNION ALL
SELECT 'traced time', 'ns', 1, coalesce(l.end_ns - l.start_ns, 0), 1, NULL, 0
FROM layers l CROSS JOIN layer_contents has ON has.layer_id = l.id
WHERE l.id = {layer} AND has.trace AND NOT has.launches
    AND NOT EXISTS (SELECT 1 FROM name_totals WHERE layer_id = l.id AND role = 'step')
UNION ALL
SELECT lane || ' covered time', 'ns', spans, covered_ns, 1, NULL, lane <> 'GPU'
FROM _lane_cover WHERE layer_id = {layer}
UNION ALL
SELECT figure, 'ns', command_buffers, round(1e6 * iif(figure = 'stage covered time', covered_ms, gpu_ms)), 1, NULL, 0
FROM stage_summary CROSS JOIN (SELECT 'stage covered time' AS figure UNION ALL SELECT 'command buffer GPU time')
WHERE layer_id = {layer}
UNION ALL
-- Process ids change from run to run, so the process with the most frames of a kind stands for that kind.
SELECT figure || ' (' || coalesce(kind, '') || ')', 'ns', max(intervals),
    round(1e6 * CASE figure WHEN 'frame p50' THEN p50_ms WHEN 'frame p95' THEN p95_ms WHEN 'frame p99' THEN p99_ms ELSE max_ms END), 0, NULL, 0
FROM frame_summary
CROSS JOIN (SELECT 'frame p50' AS figure UNION ALL SELECT 'frame p95' UNION ALL SELECT 'frame p99' UNION ALL SELECT 'longest frame')
WHERE layer_id = {layer} AND p50_ms IS NOT NULL
GROUP BY kind, figure
UNION ALL
SELECT 'total ' || m.name, m.unit,
    (SELECT {sum(n.samples)}
     FROM sample_totals n WHERE n.layer_id = m.layer_id),
    (SELECT {sum(n.weight)}
     FROM sample_weights n WHERE n.layer_id = m.layer_id AND n.metric_id = m.id), 1, NULL, 0
FROM layer_contents has CROSS JOIN sample_metrics m ON m.layer_id = has.layer_id
WHERE has.layer_id = {layer} AND {is_chosen(m; {metric})} AND m.name <> 'samples' AND NOT has.stalls
UNION ALL
-- Only where samples are a metric: in a heap profile they are objects, and in perf's their rate varies.
SELECT 'busy samples', 'samples', busy, busy, 1, NULL, 0
FROM (
    SELECT {sum(work)} AS busy
    FROM (
        SELECT n.layer_id, n.samples - {idle_samples(n; t)} AS work
        FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id
        WHERE n.layer_id = {layer}
            AND EXISTS (SELECT 1 FROM sample_metrics WHERE layer_id = {layer} AND name = 'samples'))
    GROUP BY layer_id)
UNION ALL
SELECT 'stalled time', 'ns', stalls, 1000000 * stalled_ms, 1, NULL, 0
FROM (SELECT {sum(stalls)} AS stalls, {sum(stalled_ms)} AS stalled_ms FROM _stall_totals WHERE layer_id = {layer})
WHERE (SELECT has.stalls FROM layer_contents has WHERE has.layer_id = {layer})
UNION ALL
SELECT 'wall time', 'ns', 1, l.end_ns - l.start_ns, 1, NULL, 0
FROM layers l WHERE l.id = {layer} AND l.start_ns IS NOT NULL AND json_extract({measured(l)}, '$."wall time"') IS NULL
