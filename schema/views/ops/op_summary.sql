-- contents: 'ops', 'Which ops take the most CPU and GPU time?', 1
CREATE VIEW op_summary (
    -- One op name, with its own GPU time and that of the ops inside it.
    layer, layer_id,
    op_name, -- The op.
    category, -- cpu_op, Operator or user_annotation.
    calls, -- How many calls.
    cpu_ns, -- All calls summed, in ns.
    self_cpu_ns, -- The same less nested ops and launch calls, in ns.
    gpu_ns, -- The launches attributed to it, in ns.
    total_gpu_ns, -- Those, and the launches of the ops inside it on the same thread, in ns.
    percent -- gpu_ns as a share of all the layer's launches.
) AS
SELECT l.name, l.id, o.name, o.event_category, o.calls, o.cpu_time_ns, o.self_cpu_time_ns, o.gpu_time_ns, o.total_gpu_time_ns,
    iif(o.gpu_time_ns = 0, 0.0, 100.0 * o.gpu_time_ns / whole.value)
FROM layers l CROSS JOIN {all_gpu_time(l.id)} whole
CROSS JOIN ops o ON o.layer_id = l.id;
