-- contents: 'ops', 'How near does each op come to the device''s limit?', 0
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
    tflop_per_s, -- flops over GPU time, or over self CPU time for an op that launched nothing, in 10^12 a second.
    bytes, -- The least that all of them must move: each input read once, and the output written once. NULL if unknown.
    tb_per_s, -- That over the same time, in 10^12 a second.
    limited_by, -- arithmetic or memory: whichever the device needs longer for. NULL if the device is not in device_peaks.
    percent_of_peak, -- That time, as a share of gpu_ns.
    precision, -- The column of device_peaks that applies; none if the arithmetic is too little to count.
    obstacle, -- unaligned sizes or strided inputs, which slow kernels down.
    flops_per_byte, -- flops over bytes: the arithmetic intensity of a roofline chart.
    peak_tflop_per_s, -- The device's limit for that precision.
    peak_tb_per_s -- Its limit for memory.
) AS
SELECT layer, layer_id, name, {text_of(r.shapes_id)}, {text_of(r.types_id)},
    calls, self_cpu_time_ns, gpu_time_ns, flops, flops / 1e3 / time_ns, bytes, bytes / 1e3 / time_ns,
    CASE WHEN arithmetic_ns > memory_ns THEN 'arithmetic' WHEN arithmetic_ns <= memory_ns THEN 'memory' END,
    100 * max(arithmetic_ns, memory_ns) / gpu_time_ns, precision, obstacle, 1.0 * flops / bytes, peak_tflop_per_s, peak_tb_per_s
FROM (
    SELECT *, iif(gpu_time_ns > 0, gpu_time_ns, self_cpu_time_ns) AS time_ns,
        iif(gpu_time_ns > 0, bytes / 1e3 / peak_tb_per_s, NULL) AS memory_ns,
        iif(precision = 'none', 0, flops / 1e3 / peak_tflop_per_s) AS arithmetic_ns
    FROM (
        SELECT p.layer, p.layer_id, v.name, v.shapes_id, v.types_id, v.calls, v.self_cpu_time_ns, v.gpu_time_ns, v.flops, v.bytes,
            v.precision, v.obstacle, p.tb_per_s AS peak_tb_per_s,
            CASE v.precision
                WHEN 'fp64' THEN p.fp64 WHEN 'fp32' THEN p.fp32 WHEN 'tf32' THEN p.tf32 WHEN 'fp16' THEN p.fp16 WHEN 'bf16' THEN p.bf16
                WHEN 'fp8' THEN p.fp8 WHEN 'int8' THEN p.int8
            END AS peak_tflop_per_s
        FROM _layer_peaks p CROSS JOIN op_variants v ON v.layer_id = p.layer_id)) r;
