-- contents: 'bottlenecks', 'When did the GPU stand idle, and what was the CPU doing?', 0
-- summaries: have no rows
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
SELECT l.name, l.id, later.device, earlier.start_ns + earlier.duration_ns, later.start_ns - (earlier.start_ns + earlier.duration_ns),
    g.cause, g.before_launch_id, g.after_launch_id, (SELECT op.name FROM intervals op WHERE op.id = g.host_interval_id),
    {step_number(later.layer_id; later.step_interval_id)}
FROM layers l CROSS JOIN launch_gaps g ON g.layer_id = l.id
CROSS JOIN launches earlier ON earlier.id = g.before_launch_id CROSS JOIN launches later ON later.id = g.after_launch_id;
