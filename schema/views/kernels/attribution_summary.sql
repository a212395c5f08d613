-- contents: 'kernels', 'How much GPU time was traced to an op, and by which method?', 0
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
SELECT a.method, a.method NOT IN ('outside_op', 'no_launch_call'), sum(a.launches), {sum(a.total_ns)},
    100.0 * total(a.total_ns) / whole.value, total(a.total_delay_ns) / sum(a.delays), max(a.max_delay_ns)
FROM {all_gpu_time(:layer)} whole CROSS JOIN attribution_totals a
WHERE a.layer_id = :layer
GROUP BY a.method;
