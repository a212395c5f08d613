CREATE VIEW gpu_gaps (
    -- One stretch in which a device ran nothing. They add up to gpu_summary.idle_ns.
    layer, layer_id,
    device, -- Device number.
    start_ns, -- Start, in ns.
    duration_ns, -- Length, in ns.
    cause, -- host if the next launch's call began after the gap opened, else launch if under 30 us, else other.
    before_launch_id, -- The launch whose end opened it.
    after_launch_id, -- The launch whose start closed it.
    host_op, -- The innermost op or annotation, on the thread of that call, that covers over half of it.
    step -- The step of the launch that closed it.
) AS
SELECT layer, layer_id, device, start_ns, end_ns - start_ns,
    {gap_cause(start_ns; called_ns; end_ns - start_ns)},
    before_launch_id, after_launch_id, host_op, step
FROM (
    SELECT l.name AS layer, l.id AS layer_id, later.device, g.before_launch_id, g.after_launch_id,
        earlier.start_ns + earlier.duration_ns AS start_ns, later.start_ns AS end_ns,
        (SELECT call.start_ns FROM intervals call WHERE call.id = later.call_interval_id) AS called_ns,
        (SELECT op.name FROM intervals op WHERE op.id = g.host_interval_id) AS host_op,
        {step_number(later.step_interval_id)} AS step
    FROM layers l CROSS JOIN launch_gaps g ON g.layer_id = l.id
    CROSS JOIN launches earlier ON earlier.id = g.before_launch_id CROSS JOIN launches later ON later.id = g.after_launch_id);
