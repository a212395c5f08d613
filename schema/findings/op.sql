-- The largest ops on the path. One that is far below the device's limit could save only what lies between it and that.
SELECT iif(cure IS NULL, rule, 'below_peak'), subject, NULL,
    iif(cure IS NULL, saving_ns, min(saving_ns, (1 - reach) * own_ns)), 'ns', whole_ns, per, NULL, 1, iif(cure IS NULL, next_limit, NULL),
    CASE
        WHEN cure IS NOT NULL THEN printf('$1 runs at %.0f%% of what the device could do, which costs up to $3 ($4)', 100 * reach)
        ELSE printf('$1 costs up to $3 ($4) on the %s, in %,d %s', iif(variant IN ('cpu', 'call'), 'CPU', 'GPU'), count,
            iif(variant IN ('cpu', 'call'), iif(count = 1, 'call', 'calls'), iif(count = 1, 'launch', 'launches')))
    END,
    coalesce(cure, CASE
        WHEN variant = 'call' THEN 'If it only sets something up, record after a warm-up; if not, call it less.'
        WHEN subject GLOB 'CUDA graph [0-9]*' THEN 'To see its kernels, record with --cuda-graph-trace=node.'
        WHEN variant = 'copy' THEN 'Copy less, or on another stream while kernels run.'
        WHEN reach >= 0.5 THEN printf('It reaches %.0f%% of the device''s limit already, so give it less to do: smaller sizes or a narrower type.', 100 * reach)
        ELSE 'Call it less, or on less data.'
    END),
    iif(reach IS NULL, 'critical_path', 'op_rates')
FROM (
    SELECT *, CASE
        WHEN variant <> 'gpu' OR reach IS NULL OR reach >= 0.5 OR own_ns < 20000 * count THEN NULL
        WHEN float32 > 0.5 THEN 'It multiplies float32 without tensor cores: use bfloat16 or float16 under autocast.'
        WHEN unaligned > 0.5 THEN 'Pad its sizes to multiples of 8, or of 16 for 8-bit types, as tensor cores need.'
        WHEN strided > 0.5 THEN 'Its inputs are strided: keep them contiguous, or fuse it with the op before.'
        WHEN reach < 0.25 AND arithmetic > 0.5 THEN 'Try other kernels for its shapes: another backend, or torch.compile''s max-autotune.'
    END AS cure
    FROM (
        SELECT s.*, r.*, min(s.whole_ns, r.mean_ns * s.count) AS own_ns
        FROM _savings s LEFT JOIN (
            SELECT op_name, total(gpu_ns) / (SELECT total(launches) FROM attribution_totals WHERE layer_id = :layer AND op_name = rates.op_name) AS mean_ns,
                iif(total(gpu_ns) FILTER (WHERE percent_of_peak > 0) > 0.9 * total(gpu_ns),
                    total(gpu_ns * percent_of_peak / 100 / iif(precision = 'fp32' AND limited_by = 'arithmetic', tensor_gain, 1))
                    / total(gpu_ns), NULL) AS reach,
                total(gpu_ns * (precision = 'fp32' AND limited_by = 'arithmetic' AND tensor_gain > 1)) / total(gpu_ns) AS float32,
                total(gpu_ns * (obstacle = 'unaligned')) / total(gpu_ns) AS unaligned,
                total(gpu_ns * (obstacle = 'strided')) / total(gpu_ns) AS strided,
                total(gpu_ns * (limited_by = 'arithmetic')) / total(gpu_ns) AS arithmetic
            FROM (SELECT coalesce(max(fp16 / fp32), 1) AS tensor_gain FROM _layer_peaks WHERE layer_id = :layer)
            CROSS JOIN op_rates rates ON rates.layer_id = :layer
                AND op_name IN (SELECT subject FROM _savings WHERE layer_id = :layer AND variant = 'gpu')
            GROUP BY op_name) r ON r.op_name = s.subject AND s.variant = 'gpu'
        WHERE s.layer_id = :layer AND s.rule = 'op'))
