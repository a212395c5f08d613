CREATE VIEW op_shapes (
    -- One op and the input shapes with which it launched GPU work.
    layer, layer_id,
    op_name, -- The op.
    input_shapes, -- JSON; NULL if shapes were not recorded.
    launches, -- How many launches.
    gpu_ns, -- Their lengths summed, in ns.
    calls -- How many calls of the op had those shapes. One call may make several launches.
) AS
SELECT a.op_name, a.input_shapes, sum(a.launches), {sum(a.total_ns)},
    (SELECT sum(v.calls) FROM op_variants v WHERE v.layer_id = :layer AND v.name = a.op_name AND v.input_shapes IS a.input_shapes)
FROM attribution_totals a
WHERE a.layer_id = :layer AND a.op_name IS NOT NULL
GROUP BY a.op_name, a.input_shapes;
