-- contents: 'kernels', 'How does GPU time divide among kinds of kernel?', 0
CREATE VIEW kernel_class_summary (
    -- One kind of GPU work. The rows add up to all GPU time.
    layer, layer_id,
    class, -- As in kernel_classes.
    launches, -- How many launches.
    gpu_ns, -- Their lengths summed, in ns.
    percent -- gpu_ns as a share of all the layer's launches.
) AS
SELECT class, sum(launches), {sum(gpu_ns)}, 100.0 * total(gpu_ns) / whole.value
FROM {all_gpu_time(:layer)} whole CROSS JOIN kernel_classes
WHERE layer_id = :layer
GROUP BY class;
