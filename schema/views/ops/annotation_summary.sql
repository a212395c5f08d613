-- contents: 'ops', 'How long did each record_function annotation take?', 0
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
