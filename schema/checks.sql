-- What `tsdb check` asks of layer ?1: one row per rule, with two figures that must agree.
SELECT 'name_totals counts every interval',
    (SELECT total(count) FROM name_totals WHERE layer_id = ?1 AND activity IS NULL),
    (SELECT count(*) FROM _intervals WHERE layer_id = ?1)
UNION ALL SELECT 'name_totals sums the lengths of intervals',
    (SELECT total(total_ns) FROM name_totals WHERE layer_id = ?1 AND activity IS NULL),
    (SELECT total(duration_ns) FROM _intervals WHERE layer_id = ?1)
UNION ALL SELECT 'name_totals sums the self times of intervals',
    (SELECT total(self_ns) FROM name_totals WHERE layer_id = ?1 AND activity IS NULL),
    (SELECT total(self_ns) FROM _intervals WHERE layer_id = ?1)
UNION ALL SELECT 'every self time lies between 0 and the length', 0,
    (SELECT count(*) FROM _intervals WHERE layer_id = ?1 AND self_ns NOT BETWEEN 0 AND duration_ns)
UNION ALL SELECT 'interval_ranges holds each interval under its own track', 0,
    (SELECT count(*) FROM _intervals ranged JOIN intervals own USING (id)
     WHERE ranged.layer_id = ?1 AND (own.layer_id <> ?1 OR own.track_id <> ranged.track_id))
UNION ALL SELECT 'every parent holds its children', 0,
    (SELECT count(*) FROM _intervals child JOIN intervals parent ON parent.id = child.parent_id
     WHERE child.layer_id = ?1 AND (child.start_ns < parent.start_ns OR child.depth <> parent.depth + 1
        OR child.start_ns + child.duration_ns > parent.start_ns + parent.duration_ns))
UNION ALL SELECT 'name_totals sums the lengths of launches',
    (SELECT total(total_ns) FROM name_totals WHERE layer_id = ?1 AND activity IS NOT NULL),
    (SELECT total(duration_ns) FROM launches WHERE layer_id = ?1)
UNION ALL SELECT 'name_totals counts every launch',
    (SELECT total(count) FROM name_totals WHERE layer_id = ?1 AND activity IS NOT NULL),
    (SELECT count(*) FROM launches WHERE layer_id = ?1)
UNION ALL SELECT 'the totals of every op fit each other and its intervals', 0,
    (SELECT count(*)
     FROM ops o LEFT JOIN (
        SELECT name, total(count) AS spans, total(total_ns) AS ns FROM name_totals WHERE layer_id = ?1 GROUP BY name) n USING (name)
     WHERE o.layer_id = ?1 AND (o.calls BETWEEN 1 AND n.spans AND o.self_cpu_time_ns BETWEEN 0 AND o.cpu_time_ns
        AND o.total_gpu_time_ns >= o.gpu_time_ns
        AND (o.calls < n.spans OR abs(o.cpu_time_ns - n.ns) <= 1e-9 * n.ns OR n.ns > 9e18)) IS NOT TRUE)
UNION ALL SELECT 'steps lists every profiler step',
    (SELECT total(calls) FROM ops WHERE layer_id = ?1 AND name GLOB 'ProfilerStep#[0-9]*'),
    (SELECT count(*) FROM steps WHERE layer_id = ?1)
UNION ALL SELECT 'GPU time with an op and without one adds up to all of it',
    (SELECT total(gpu_time_ns) FROM ops WHERE layer_id = ?1)
        + (SELECT total(duration_ns) FROM launches WHERE layer_id = ?1 AND op_interval_id IS NULL),
    (SELECT total(duration_ns) FROM launches WHERE layer_id = ?1)
UNION ALL SELECT 'op_kernel_map adds up to the GPU time of ops',
    (SELECT total(m.gpu_time_ns) FROM ops o JOIN op_kernel_map m ON m.op_id = o.id WHERE o.layer_id = ?1),
    (SELECT total(gpu_time_ns) FROM ops WHERE layer_id = ?1)
UNION ALL SELECT 'sample_totals counts every sample',
    (SELECT total(samples) FROM sample_totals WHERE layer_id = ?1),
    (SELECT total(count) FROM samples WHERE layer_id = ?1)
UNION ALL SELECT 'every frame of a stack is stored', 0,
    (SELECT count(*) FROM stacks s, json_each(s.frame_ids) item
     WHERE s.layer_id = ?1 AND NOT EXISTS (SELECT 1 FROM frames WHERE id = item.value AND layer_id = ?1))
UNION ALL SELECT 'command buffers have all their stages',
    (SELECT total(encoder_spans) FROM command_buffers WHERE layer_id = ?1),
    (SELECT count(*) FROM stages WHERE layer_id = ?1)
UNION ALL SELECT 'stalls have all their reports',
    (SELECT total(reports) FROM stalls WHERE layer_id = ?1),
    (SELECT count(*) FROM stall_reports WHERE layer_id = ?1)
UNION ALL SELECT 'report weights add up to the stalled time',
    (SELECT total(weight_ms) FROM stall_reports WHERE layer_id = ?1),
    (SELECT total(duration_ms) FROM stalls WHERE layer_id = ?1)
UNION ALL SELECT 'op_variants counts every call of an op',
    (SELECT total(calls) FROM op_variants WHERE layer_id = ?1),
    (SELECT total(calls) FROM ops WHERE layer_id = ?1 AND (SELECT explanations FROM layers WHERE id = ?1))
UNION ALL SELECT 'call_groups has the time of every launch and interval that is work',
    (SELECT total(total_ns) FROM call_groups WHERE layer_id = ?1 AND kind IN ('kernel', 'op_gpu', 'interval')),
    (SELECT total(total - idle_total) FROM costs
     WHERE layer_id = ?1 AND kind IN ('kernel', 'op_gpu', 'interval') AND (SELECT explanations FROM layers WHERE id = ?1))

UNION ALL SELECT 'the critical path runs from the first op or launch to the last',
    (SELECT total(duration_ns) FROM path_totals WHERE layer_id = ?1),
    (SELECT coalesce(max(start_ns + duration_ns) - min(start_ns), 0)
     FROM (
        SELECT i.start_ns, i.duration_ns FROM tracks t CROSS JOIN _intervals i ON i.layer_id = ?1 AND i.track_id = t.id
        WHERE t.layer_id = ?1 AND t.kind <> 'async' AND (i.category, i.name) IN (
            SELECT category, name FROM name_totals WHERE layer_id = ?1 AND role IN ('op', 'engine', 'annotation', 'step', 'input'))
        UNION ALL
        SELECT start_ns, duration_ns FROM launches WHERE layer_id = ?1)
     WHERE (SELECT explanations FROM layers WHERE id = ?1))
