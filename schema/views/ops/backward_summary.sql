CREATE VIEW backward_summary (
    -- One forward op, with the GPU time of the backward ops that differentiate it.
    layer, layer_id,
    op_name, -- The forward op.
    backward_launches, -- How many launches its backward ops made.
    backward_gpu_ns -- Their lengths summed, in ns.
) AS
SELECT op.name, count(*), {sum(k.duration_ns)}
FROM launches k CROSS JOIN intervals op ON op.id = k.forward_interval_id
WHERE k.layer_id = :layer
GROUP BY op.name;
