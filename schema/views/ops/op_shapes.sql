CREATE VIEW op_shapes (
    -- One op and the input shapes with which it launched GPU work.
    layer, layer_id,
    op_name, -- The op.
    input_shapes, -- JSON; NULL if shapes were not recorded.
    launches, -- How many launches.
    gpu_ns, -- Their lengths summed, in ns.
    calls -- How many calls of the op had those shapes. One call may make several launches.
) AS
SELECT op_name, input_shapes, count(*), {sum(duration_ns)},
    (SELECT sum(v.calls) FROM op_variants v WHERE v.layer_id = :layer AND v.name = k.op_name AND v.input_shapes IS k.input_shapes)
FROM kernel_ops k
WHERE layer_id = :layer AND op_name IS NOT NULL
GROUP BY op_name, input_shapes;
