-- What `tsdb check` asks of the totals of layer ?1, which a summary has too. See events.sql.
SELECT 'the totals of every op fit each other and its intervals', 0,
    (SELECT count(*)
     FROM ops o LEFT JOIN (
        SELECT name, total(count) AS spans, total(total_ns) AS ns FROM name_totals WHERE layer_id = ?1 GROUP BY name) n USING (name)
     WHERE o.layer_id = ?1 AND (o.calls BETWEEN 1 AND n.spans AND o.self_cpu_time_ns BETWEEN 0 AND o.cpu_time_ns
        AND o.total_gpu_time_ns >= o.gpu_time_ns
        AND (o.calls < n.spans OR abs(o.cpu_time_ns - n.ns) <= 1e-9 * n.ns OR n.ns > 9e18)) IS NOT TRUE)
UNION ALL SELECT 'op_kernel_map adds up to the GPU time of ops',
    (SELECT total(m.gpu_time_ns) FROM ops o JOIN op_kernel_map m ON m.op_id = o.id WHERE o.layer_id = ?1),
    (SELECT total(gpu_time_ns) FROM ops WHERE layer_id = ?1)
UNION ALL SELECT 'every frame of a stack is stored', 0,
    (SELECT count(*) FROM stacks s, json_each(s.frame_ids) item
     WHERE s.layer_id = ?1 AND NOT EXISTS (SELECT 1 FROM frames WHERE id = item.value AND layer_id = ?1))
UNION ALL SELECT 'op_variants counts every call of an op',
    (SELECT total(calls) FROM op_variants WHERE layer_id = ?1),
    (SELECT total(calls) FROM ops WHERE layer_id = ?1 AND (SELECT explanations FROM layers WHERE id = ?1))
UNION ALL SELECT 'call_groups has the time of every launch and interval that is work',
    (SELECT total(total_ns) FROM call_groups WHERE layer_id = ?1 AND kind IN ('kernel', 'op_gpu', 'interval')),
    (SELECT total(total - idle_total) FROM costs
     WHERE layer_id = ?1 AND kind IN ('kernel', 'op_gpu', 'interval') AND (SELECT explanations FROM layers WHERE id = ?1))
UNION ALL SELECT 'step_totals has every profiler step',
    (SELECT count(*) FROM step_totals WHERE layer_id = ?1),
    (SELECT total(calls) FROM ops WHERE layer_id = ?1 AND name GLOB 'ProfilerStep#[0-9]*')
UNION ALL SELECT counted.name || ' counts every launch', counted.launches,
    (SELECT total(count) FROM name_totals WHERE layer_id = ?1 AND activity IS NOT NULL)
FROM (
    SELECT 'device_totals' AS name, total(launches) AS launches FROM device_totals WHERE layer_id = ?1 AND part = 'all'
    UNION ALL
    SELECT 'kernel_totals', total(launches) FROM kernel_totals WHERE layer_id = ?1
    UNION ALL
    SELECT 'attribution_totals', total(launches) FROM attribution_totals WHERE layer_id = ?1) counted
UNION ALL SELECT 'collectives has every kernel that communicates',
    (SELECT count(*) FROM collectives WHERE layer_id = ?1),
    (SELECT total(count) FROM name_totals WHERE layer_id = ?1 AND activity = 'communication')
