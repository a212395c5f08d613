-- contents: 'ops', 'How many FLOP/s does each op reach?', 0
CREATE VIEW op_rates (
    -- One op with its input shapes and types, on the CPU or the GPU.
    layer, layer_id,
    op_name, -- The op.
    input_shapes, -- JSON; NULL if shapes were not recorded.
    input_types, -- JSON, likewise.
    calls, -- How many calls.
    self_cpu_ns, -- Their self CPU time, in ns.
    gpu_ns, -- The launches attributed to them, in ns.
    flops, -- The floating-point operations of all of them; NULL if unknown, or if an op inside them has the count.
    tflop_per_s -- flops over GPU time, or over self CPU time for an op that launched nothing, in 10^12 a second.
) AS
SELECT l.name, l.id, v.name, {text_of(v.shapes_id)}, {text_of(v.types_id)},
    v.calls, v.self_cpu_time_ns, v.gpu_time_ns, v.flops,
    v.flops / 1e3 / iif(v.gpu_time_ns > 0, v.gpu_time_ns, v.self_cpu_time_ns)
FROM layers l CROSS JOIN op_variants v ON v.layer_id = l.id;
