CREATE VIEW attribution_summary (
    -- One method of finding a launch's op. The rows add up to all GPU time.
    layer, layer_id,
    method, -- As in kernel_ops.
    has_op, -- 1 if the method finds an op.
    launches, -- How many launches.
    gpu_ns, -- Their lengths summed, in ns.
    percent, -- gpu_ns as a share of all the layer's launches.
    mean_delay_ns, -- Their mean launch delay, in ns.
    max_delay_ns -- The longest, in ns.
) AS
SELECT method, method NOT IN ('outside_op', 'no_launch_call'), count(*), {sum(duration_ns)},
    100.0 * total(duration_ns) / all_gpu_ns, avg(delay_ns), max(delay_ns)
FROM {all_gpu_time} CROSS JOIN kernel_ops
WHERE layer_id = :layer
GROUP BY method;
