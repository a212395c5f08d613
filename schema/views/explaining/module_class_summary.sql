-- contents: 'ops', 'Which classes of nn.Module take the time?', 0
CREATE VIEW module_class_summary (
    -- One class of nn.Module, over all its instances, where Python frames were recorded.
    layer, layer_id,
    module_class, -- Such as Linear.
    calls, -- How many calls.
    cpu_ns, -- All calls summed, in ns.
    self_cpu_ns, -- The same less the modules inside them, in ns.
    gpu_ns, -- Launches made in them and in no module inside them, in ns.
    total_gpu_ns -- All launches made in them, each once, in ns.
) AS
SELECT l.name, l.id, c.name, c.calls, c.cpu_time_ns, c.self_cpu_time_ns, c.gpu_time_ns, c.total_gpu_time_ns
FROM layers l CROSS JOIN code_totals c ON c.layer_id = l.id AND c.kind = 'module';
