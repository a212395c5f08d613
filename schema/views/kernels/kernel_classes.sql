-- contents: 'kernels', 'What kind of work does each kernel do?', 0
CREATE VIEW kernel_classes (
    -- One kernel, copy or memset name, and the kind of work that its name suggests.
    layer, layer_id,
    kernel_name, -- The full name.
    class, -- matrix product, attention, convolution, elementwise, reduction, communication, copy or other.
    launches, -- How many launches.
    gpu_ns -- Their lengths summed, in ns.
) AS
-- The first class with a pattern that the lower-case name contains. A library's name, such as fbgemm, says nothing.
WITH patterns (place, class, words) AS (VALUES
    (1, 'attention', '["attention", "attn", "flash", "fmha", "sdpa"]'),
    (2, 'convolution', '["conv[^e]", "fprop", "dgrad", "wgrad", "winograd", "igemm", "implicit_gemm", "im2col", "col2im", "scudnn"]'),
    (3, 'matrix product', '["gemm", "gemv", "matmul", "cijk_", "nvjet", "xmma", "cutlass_[0-9]", "cutlass3x", "tensorop", "cublas",
        "splitk", "wvsplt", "_bmm", "bmm_", "mul_mat", "triton_tem"]'),
    (4, 'elementwise', '["elementwise", "pointwise", "triton_poi", "multi_tensor_apply", "dropout", "act_and_mul"]'),
    (5, 'reduction', '["reduc", "softmax", "norm", "bn_fw", "bn_bw", "triton_red", "triton_per", "pool", "scan", "topk"]'))
SELECT l.name, l.id, n.name,
    CASE n.activity WHEN 'communication' THEN 'communication' WHEN 'memory' THEN 'copy' ELSE coalesce((
        SELECT p.class FROM patterns p CROSS JOIN json_each(p.words) word
        WHERE replace(lower(n.name), 'fbgemm', '') GLOB '*' || word.value || '*' ORDER BY p.place), 'other') END,
    n.count, n.total_ns
FROM layers l CROSS JOIN name_totals n ON n.layer_id = l.id AND n.activity > '';
