CREATE VIEW _stack_weights (
    -- One stored stack that was sampled or stalled in, its leaf, and its weight in samples or ms.
    layer, layer_id, stack_id, is_stall, leaf, count, weight, idle_weight
) AS
SELECT stack_id, is_stall,
    {leaf_name(weighed.stack_id)},
    count, weight, idle_weight
FROM (
    SELECT n.stack_id, 0 AS is_stall,
        {sum(n.samples)} AS count,
        {sum(n.samples)} AS weight,
        {sum(n.idle_samples)} AS idle_weight
    FROM (
        SELECT n.stack_id, n.samples, {idle_samples(n; t)} AS idle_samples
        FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id WHERE n.layer_id = :layer) n
    GROUP BY n.stack_id
    UNION ALL
    SELECT stack_id, 1, sum(reports), {sum(weight_ms)}, 0
    FROM _stall_weights WHERE layer_id = :layer GROUP BY stack_id) weighed;
