-- {headlines(layer; processes; only_steps; metric)}: the columns of the view headlines. See is_among and is_chosen.
SELECT 'step time' AS name, 'ns' AS unit, count, value, 0 AS is_total, median AS typical, 0 AS is_occasional
FROM step_times WHERE layer_id = {layer}
UNION ALL
SELECT figure, 'ns', sum(launches), iif(figure = 'GPU span',
    {sum(span_ns)},
    {sum(busy_ns)}), 1, NULL, 0
FROM (
    SELECT launches, span_ns, busy_ns FROM gpu_summary WHERE layer_id = {layer} AND NOT {only_steps}
    UNION ALL
    SELECT count(*), max(end_ns) - min(start_ns), sum(covered_ns)
    FROM (
        SELECT *,
            {newly_covered(device; true)} AS covered_ns
        FROM (
            SELECT k.device, k.start_ns, k.start_ns + k.duration_ns AS end_ns FROM launches k
            WHERE k.layer_id = {layer} AND {only_steps} AND k.step_interval_id IS NOT NULL AND k.start_ns IS NOT NULL))
    GROUP BY device)
CROSS JOIN (SELECT 'GPU busy time' AS figure UNION ALL SELECT 'GPU span')
GROUP BY figure
UNION ALL
SELECT 'traced time', 'ns', 1, coalesce(l.end_ns - l.start_ns, 0), 1, NULL, 0
FROM layers l CROSS JOIN layer_contents has ON has.layer_id = l.id
WHERE l.id = {layer} AND has.trace AND NOT has.steps AND NOT has.launches
UNION ALL
SELECT lane || ' covered time', 'ns', count(*), {sum(covered_ns)}, 1, NULL, lane <> 'GPU'
FROM (
    SELECT lane,
        {newly_covered(lane; true)} AS covered_ns
    FROM (
        SELECT iif(t.kind = 'gpu', 'GPU', i.category) AS lane, i.start_ns, i.start_ns + i.duration_ns AS end_ns
        FROM tracks t CROSS JOIN _intervals i ON i.layer_id = t.layer_id AND i.track_id = t.id
        WHERE t.layer_id = {layer} AND t.table_name IS NOT NULL AND coalesce(t.gpu_state, 'Active') = 'Active'
            AND {is_among(t.pid; {processes})}))
GROUP BY lane
UNION ALL
SELECT figure, 'ns', command_buffers, round(1e6 * iif(figure = 'stage covered time', covered_ms, gpu_ms)), 1, NULL, 0
FROM stage_summary CROSS JOIN (SELECT 'stage covered time' AS figure UNION ALL SELECT 'command buffer GPU time')
WHERE layer_id = {layer}
UNION ALL
-- Process ids change from run to run, so the process with the most frames of a kind speaks for it.
SELECT figure || ' (' || coalesce(kind, '') || ')', 'ns', max(intervals),
    round(1e6 * CASE figure WHEN 'frame p50' THEN p50_ms WHEN 'frame p95' THEN p95_ms WHEN 'frame p99' THEN p99_ms ELSE max_ms END), 0, NULL, 0
FROM frame_summary
CROSS JOIN (SELECT 'frame p50' AS figure UNION ALL SELECT 'frame p95' UNION ALL SELECT 'frame p99' UNION ALL SELECT 'longest frame')
WHERE layer_id = {layer} AND p50_ms IS NOT NULL AND {is_among(pid; {processes})}
GROUP BY kind, figure
UNION ALL
SELECT 'total ' || m.name, m.unit,
    (SELECT {sum(n.samples)} FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id
     WHERE n.layer_id = m.layer_id AND {is_among(t.pid; {processes})}),
    (SELECT {sum(n.weight)} FROM sample_weights n CROSS JOIN tracks t ON t.id = n.track_id
     WHERE n.layer_id = m.layer_id AND n.metric_id = m.id AND {is_among(t.pid; {processes})}), 1, NULL, 0
FROM layer_contents has CROSS JOIN sample_metrics m ON m.layer_id = has.layer_id
WHERE has.layer_id = {layer} AND {is_chosen({metric})} AND m.name <> 'samples' AND NOT has.stalls
UNION ALL
-- Only where samples are a metric: in a heap profile they are objects, and in perf's their rate varies.
SELECT 'busy samples', 'samples', busy, busy, 1, NULL, 0
FROM (
    SELECT {sum(work)} AS busy
    FROM (
        SELECT n.layer_id, n.samples - {idle_samples} AS work
        FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id
        WHERE n.layer_id = {layer} AND {is_among(t.pid; {processes})}
            AND EXISTS (SELECT 1 FROM sample_metrics WHERE layer_id = {layer} AND name = 'samples'))
    GROUP BY layer_id)
UNION ALL
SELECT 'stalled time', 'ns', count(s.id), 1000000 * {sum(s.duration_ms)}, 1, NULL, 0
FROM layer_contents has LEFT JOIN stalls s ON s.layer_id = has.layer_id
    AND {is_among(s.pid; {processes})}
WHERE has.layer_id = {layer} AND has.stalls
GROUP BY has.layer_id
