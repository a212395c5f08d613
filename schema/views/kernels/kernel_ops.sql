-- contents: 'kernels', 'Which op made each launch?', 0
-- summaries: have no rows
CREATE VIEW kernel_ops (
    -- One launch, and the op that launched it.
    layer, layer_id,
    launch_id, -- The launch.
    kind, -- kernel, memcpy or memset.
    kernel_name, -- Its full name.
    op_name, -- The op; NULL if it has none.
    method, -- correlation, external_id, named, flow or time; with no op, outside_op or no_launch_call.
    duration_ns, -- Length, in ns.
    delay_ns, -- From the end of its call to its start, at least 0, in ns; NULL with no call.
    input_shapes, -- JSON: the shapes of that very call of the op.
    step -- The profiler step in which it was called.
) AS
SELECT
    l.name, l.id, k.id, k.kind, k.kernel_name, op.name, k.attribution, k.duration_ns,
    (SELECT max(0, k.start_ns - call.start_ns - call.duration_ns) FROM intervals call WHERE call.id = k.call_interval_id),
    (SELECT input_shapes FROM argument_sets WHERE id = op.argument_set_id),
    {step_number(k.layer_id; k.step_interval_id)}
FROM layers l CROSS JOIN launches k ON k.layer_id = l.id LEFT JOIN intervals op ON op.id = k.op_interval_id;
