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
SELECT
    l.name, l.id, o.name, o.event_category, o.calls, o.cpu_time_ns, o.self_cpu_time_ns, o.gpu_time_ns, o.total_gpu_time_ns,
    iif(o.gpu_time_ns = 0, 0.0,
        100.0 * o.gpu_time_ns / (SELECT total(total_ns) FROM name_totals WHERE layer_id = l.id AND activity > ''))
FROM layers l CROSS JOIN ops o ON o.layer_id = l.id;

CREATE VIEW op_shapes (
    -- One op and the input shapes with which it launched GPU work.
    layer, layer_id,
    op_name, -- The op.
    input_shapes, -- JSON; NULL if shapes were not recorded.
    launches, -- How many launches.
    gpu_ns -- Their lengths summed, in ns.
) AS
SELECT layer, layer_id, op_name, input_shapes, count(*), sum(duration_ns)
FROM kernel_ops
WHERE op_name IS NOT NULL
GROUP BY layer_id, layer, op_name, input_shapes;

CREATE VIEW annotation_summary (
    -- One record_function annotation, other than a profiler step.
    layer, layer_id,
    annotation, -- Its name.
    calls, -- How many calls.
    cpu_ns, -- All calls summed, in ns.
    total_gpu_ns -- All launches made inside it on its own thread, in ns.
) AS
SELECT layer, layer_id, op_name, calls, cpu_ns, total_gpu_ns
FROM op_summary
WHERE category = 'user_annotation' AND op_name NOT GLOB 'ProfilerStep#[0-9]*';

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

CREATE VIEW backward_summary (
    -- One forward op, with the GPU time of the backward ops that differentiate it.
    layer, layer_id,
    op_name, -- The forward op.
    backward_launches, -- How many launches its backward ops made.
    backward_gpu_ns -- Their lengths summed, in ns.
) AS
SELECT l.name, l.id, op.name, count(*), sum(k.duration_ns)
FROM layers l CROSS JOIN launches k ON k.layer_id = l.id CROSS JOIN intervals op ON op.id = k.forward_interval_id
GROUP BY l.id, l.name, op.name;
