-- What `tsdb check` asks of layer ?1, unless it is a summary: one row per rule, with two figures that must agree.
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
UNION ALL SELECT 'track_totals sums the lengths of all spans',
    (SELECT total(sum_ns) FROM track_totals WHERE layer_id = ?1),
    (SELECT total(total_ns) FROM name_totals WHERE layer_id = ?1) + (SELECT total(duration_ns) FROM stages WHERE layer_id = ?1)
UNION ALL SELECT 'steps lists every profiler step',
    (SELECT total(calls) FROM ops WHERE layer_id = ?1 AND name GLOB 'ProfilerStep#[0-9]*'),
    (SELECT count(*) FROM steps WHERE layer_id = ?1)
UNION ALL SELECT 'GPU time with an op and without one adds up to all of it',
    (SELECT total(gpu_time_ns) FROM ops WHERE layer_id = ?1)
        + (SELECT total(duration_ns) FROM launches WHERE layer_id = ?1 AND op_interval_id IS NULL),
    (SELECT total(duration_ns) FROM launches WHERE layer_id = ?1)

UNION ALL SELECT 'sample_totals counts every sample',
    (SELECT total(samples) FROM sample_totals WHERE layer_id = ?1),
    (SELECT total(count) FROM samples WHERE layer_id = ?1)

UNION ALL SELECT 'command buffers have all their stages',
    (SELECT total(encoder_spans) FROM command_buffers WHERE layer_id = ?1),
    (SELECT count(*) FROM stages WHERE layer_id = ?1)
UNION ALL SELECT 'stalls have all their reports',
    (SELECT total(reports) FROM stalls WHERE layer_id = ?1),
    (SELECT count(*) FROM stall_reports WHERE layer_id = ?1)
UNION ALL SELECT 'report weights add up to the stalled time',
    (SELECT total(weight_ms) FROM stall_reports WHERE layer_id = ?1),
    (SELECT total(duration_ms) FROM stalls WHERE layer_id = ?1)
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
