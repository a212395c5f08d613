-- contents: 'ops', 'What does each op''s backward pass cost?', 0
CREATE VIEW backward_summary (
    -- One forward op, with the GPU time of the backward ops that differentiate it.
    layer, layer_id,
    op_name, -- The forward op.
    backward_launches, -- How many launches its backward ops made.
    backward_gpu_ns -- Their lengths summed, in ns.
) AS
SELECT forward_op_name, sum(launches), {sum(total_ns)}
FROM attribution_totals
WHERE layer_id = :layer AND forward_op_name IS NOT NULL
GROUP BY forward_op_name;
