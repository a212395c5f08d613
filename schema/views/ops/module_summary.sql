-- contents: 'ops', 'Which nn.Module instances take the time?', 0
CREATE VIEW module_summary (
    -- One nn.Module, where Python frames were recorded.
    layer, layer_id,
    module, -- Its class and instance number, such as Linear_0.
    calls, -- How many calls.
    cpu_ns, -- All calls summed, in ns.
    gpu_ns, -- Launches made in it and in no module inside it, in ns.
    total_gpu_ns -- All launches made in it, in ns.
) AS
SELECT l.name, l.id, substr(m.name, length('nn.Module: ') + 1), m.calls, m.cpu_time_ns, m.gpu_time_ns, m.total_gpu_time_ns
FROM layers l CROSS JOIN modules m ON m.layer_id = l.id;
