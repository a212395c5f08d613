-- Encoders overlap, so the share is of their sum.
SELECT 'encoder', iif(first_kernel = last_kernel, first_kernel, first_kernel || '..' || last_kernel), NULL, total(sum_ms) * 1e6, 'ns',
    total(total(sum_ms)) OVER () * 1e6, NULL, NULL, 1, NULL, printf('The encoder $1 takes $3 ($4 of all encoders'' time), in %,d spans', sum(samples)),
    iif(max(dispatches) > 1, 'Give its kernels encoders of their own, to see which to make cheaper.', 'Make that kernel cheaper, or dispatch it less.'),
    'stage_groups'
FROM source CROSS JOIN stage_groups ON source.kind = 'stages' AND layer_id = :layer
GROUP BY first_kernel, last_kernel
