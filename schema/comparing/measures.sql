-- What a comparison reads of layer ?1. ?2 says to count only steps. ?3 names the layer's metric, and ?5 what the base
-- calls it. ?4 says to take medians for typical costs. ?6 is the value of --per, and ?7 to ?9 those of --callers,
-- --callees and --lines.
-- Each statement gives: kind, name, unit, count, total, typical cost, nature, shapes, types, caller and direction.
-- The rows of one kind and name add up. The header says which kinds it can give.

-- With steps, the wall time is theirs: around them lies the profiler's own start and end.
-- kinds: headline
SELECT 'headline', iif(name = 'total ' || ?3, 'total ' || ?5, name), unit, count,
    coalesce(iif(name = 'wall time' AND NOT (SELECT recorded FROM layer_contents WHERE layer_id = ?1),
        (SELECT max(done_ns) - min(start_ns) FROM step_summary WHERE layer_id = ?1), NULL), value), typical,
    CASE
        WHEN name = 'peak memory' THEN 'length'
        WHEN NOT is_total THEN 'mean'
        WHEN is_occasional THEN 'occasional'
        WHEN name = 'wall time' THEN (SELECT iif(trace OR samples OR recorded, 'wall', 'length') FROM layer_contents WHERE layer_id = ?1)
        WHEN name IN ('CPU time', 'busy samples')
            OR name = 'total ' || ?3 AND (unit = 'ns' OR ?3 GLOB '*cycles*') AND ?3 NOT GLOB 'offcpu-time*' THEN 'work'
    END
FROM ({headlines(?1; ?2; coalesce(?3, ''))})
WHERE (?6 IS NOT 'second' OR name NOT IN ('wall time', 'traced time', 'GPU span')) AND (?6 IS NULL OR name <> 'peak memory');

-- kinds: kernel op_gpu op_cpu interval module frame
SELECT kind, name, 'ns', iif(?2, step_calls, calls), iif(?2, step_total_ns, total_ns),
    iif(?4, iif(?2, step_typical_ns, typical_ns), iif(?2, step_trimmed_ns, trimmed_ns)),
    iif(nature = 'wrapper' AND name IN (SELECT {stable_name(name)} FROM name_totals WHERE layer_id = ?1 AND role = 'step'), 'step', nature),
    input_shapes, input_types, caller, direction
FROM call_costs
WHERE layer_id = ?1 AND (step_calls OR NOT ?2);

-- Whatever else the view costs has.
-- kinds: stage
SELECT kind, name, unit, count, total - idle_total FROM costs
WHERE layer_id = ?1 AND kind NOT IN ('kernel', 'op_gpu', 'op_cpu', 'interval', 'symbol', 'stall');

-- kinds: symbol stall
SELECT iif(has.stalls, 'stall', 'symbol'),
    {stable_name(leaves.leaf)},
    m.unit, leaves.count, leaves.weight
FROM layer_contents has CROSS JOIN sample_metrics m ON m.layer_id = has.layer_id AND m.name = ?3
CROSS JOIN (
    SELECT total(w.count) AS count, total(w.weight) AS weight,
        {leaf_name(w.stack_id)} AS leaf
    FROM (
        SELECT n.stack_id, 0 AS count, n.weight
        FROM sample_metrics own CROSS JOIN sample_weights n ON n.layer_id = ?1 AND n.metric_id = own.id
        WHERE own.layer_id = ?1 AND own.name = ?3
        UNION ALL
        SELECT n.stack_id, n.samples - {idle_samples(n; t)}, 0
        FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id
        WHERE n.layer_id = ?1 AND n.samples <> {idle_samples(n; t)}
        UNION ALL
        SELECT r.stack_id, r.reports, 0
        FROM _stall_weights r WHERE r.layer_id = ?1) w
    GROUP BY w.stack_id) leaves
WHERE has.layer_id = ?1;

-- kinds: thread
SELECT 'thread', {thread_name(t)}, m.unit, 0, total(w.weight)
FROM sample_metrics m CROSS JOIN sample_weights w ON w.layer_id = ?1 AND w.metric_id = m.id CROSS JOIN tracks t ON t.id = w.track_id
WHERE m.layer_id = ?1 AND m.name = ?3
GROUP BY w.track_id
UNION ALL
SELECT 'thread', {thread_name(t)}, 'ns', 0, n.covered_ns
FROM covered_time n CROSS JOIN tracks t ON t.id = n.track_id
WHERE n.layer_id = ?1 AND ?3 IS NULL AND NOT ?2 AND t.kind = 'thread' AND NOT t.is_idle;

-- kinds: caller
{edge_costs('caller'; ?1; ?3; {is_named(callee; ?7)})};

-- kinds: callee
{edge_costs('callee'; ?1; ?3; {is_named(caller; ?8)})};

-- kinds: line
SELECT 'line',
    {stable_name(symbol)} || coalesce(' ' || file, '') || coalesce(':' || line, ''),
    unit, 0, self
FROM line_summary
WHERE layer_id = ?1 AND metric = ?3 AND {is_named(symbol; ?9)};

-- kinds: path
SELECT 'path',
    {stable_name(name)},
    'ns', 0, duration_ns, NULL, NULL, NULL, NULL, category
FROM critical_path
WHERE layer_id = ?1 AND (step IS NOT NULL OR NOT ?2);
