-- What a comparison reads of layer ?1. ?2 says to count only steps, and ?3 names a metric.
-- Each statement gives: kind, name, unit, count, total, typical cost, nature, depth, shapes, types, caller and direction.
-- The rows of one kind and name add up. The header says which kinds it can give.

-- kinds: headline
SELECT 'headline', name, unit, count, value, typical, iif(is_total, iif(is_occasional, 'occasional', NULL), 'mean')
FROM ({headlines(?1; ?2; ?3)});

-- kinds: kernel op_gpu op_cpu interval module frame
SELECT kind, name, 'ns', iif(?2, step_calls, calls), iif(?2, step_total_ns, total_ns), iif(?2, step_typical_ns, typical_ns), nature,
    NULL, input_shapes, input_types, caller, direction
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
FROM layer_contents has CROSS JOIN sample_metrics m ON m.layer_id = has.layer_id AND {is_chosen(m; ?3)}
CROSS JOIN (
    SELECT total(w.count) AS count, total(w.weight) AS weight,
        {leaf_name(w.stack_id)} AS leaf
    FROM (
        SELECT stack_id, 0 AS count, weight FROM ({chosen_weights(?1; ?3)})
        UNION ALL
        SELECT n.stack_id, n.samples - {idle_samples(n; t)}, 0
        FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id
        WHERE n.layer_id = ?1 AND n.samples <> {idle_samples(n; t)}
        UNION ALL
        SELECT r.stack_id, r.reports, 0
        FROM _stall_weights r WHERE r.layer_id = ?1) w
    GROUP BY w.stack_id) leaves
WHERE has.layer_id = ?1;

-- kinds: function
SELECT 'function', f.name, m.unit, 0, f.total, NULL, NULL, f.depth
FROM ({function_totals({chosen_weights(?1; ?3)}; frame; {stable_name(frame.function)})}) f CROSS JOIN sample_metrics m ON m.id = f.part;

-- kinds: path
SELECT 'path',
    {stable_name(name)},
    'ns', 0, duration_ns, NULL, NULL, NULL, NULL, NULL, category
FROM critical_path
WHERE layer_id = ?1 AND (step IS NOT NULL OR NOT ?2);
