-- contents: 'ops', 'Which of my Python functions take the time?', 0
CREATE VIEW python_frame_summary (
    -- One Python function outside PyTorch and Python's own library. What it calls in those counts as its own.
    layer, layer_id,
    frame, -- As file(line): function.
    calls, -- How many calls.
    cpu_ns, -- All calls summed, in ns.
    self_cpu_ns, -- The same less other such functions inside it, in ns.
    gpu_ns, -- Launches made in it and in no other such function inside it, in ns.
    total_gpu_ns -- All launches made in it, each once, in ns.
) AS
SELECT l.name, l.id, c.name, c.calls, c.cpu_time_ns, c.self_cpu_time_ns, c.gpu_time_ns, c.total_gpu_time_ns
FROM layers l CROSS JOIN code_totals c ON c.layer_id = l.id AND c.kind = 'frame';
