-- summaries: keep its rows if it has stalls
CREATE VIEW _stall_weights (
    -- The stall reports of one shard and stack.
    layer, layer_id, track_id, stack_id, reports, weight_ms
) AS
SELECT s.track_id, r.stack_id, count(*), {sum(r.weight_ms)}
FROM stall_reports r CROSS JOIN stalls s ON s.id = r.stall_id
WHERE r.layer_id = :layer
GROUP BY s.track_id, r.stack_id;
