CREATE VIEW op_shapes (
    -- One op and the input shapes with which it launched GPU work.
    layer, layer_id,
    op_name, -- The op.
    input_shapes, -- JSON; NULL if shapes were not recorded.
    launches, -- How many launches.
    gpu_ns -- Their lengths summed, in ns.
) AS
SELECT op_name, input_shapes, count(*), {sum(duration_ns)}
FROM kernel_ops
WHERE layer_id = :layer AND op_name IS NOT NULL
GROUP BY op_name, input_shapes;
