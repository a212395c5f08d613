-- contents: 'ops', 'Which input shapes does an op''s GPU time come from?', 0
CREATE VIEW op_shapes (
    -- One op and the input shapes with which it launched GPU work.
    layer, layer_id,
    op_name, -- The op.
    input_shapes, -- JSON; NULL if shapes were not recorded.
    launches, -- How many launches.
    gpu_ns, -- Their lengths summed, in ns.
    calls -- How many calls of the op had those shapes. One call may make several launches.
) AS
SELECT op_name, input_shapes, sum(launches), {sum(total_ns)}, sum(calls)
FROM (
    SELECT op_name, input_shapes, launches, total_ns, NULL AS calls FROM attribution_totals WHERE layer_id = :layer
    UNION ALL
    SELECT op_name, input_shapes, 0, 0, calls FROM op_rates WHERE layer_id = :layer)
WHERE op_name IS NOT NULL
GROUP BY op_name, input_shapes
HAVING sum(launches);
