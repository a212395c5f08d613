-- section: stage_summary
-- title: Command buffers
-- needs: stages
SELECT command_buffers, encoder_spans, covered_ms, gpu_ms
FROM stage_summary
WHERE layer = :layer;

-- section: stage_groups
-- title: Costliest encoders
-- needs: stages
-- top: 12
-- note: Groups are encoder spans, not single kernels. Spans overlap, so their sums can exceed the covered time.
SELECT first_kernel, last_kernel, dispatches, samples, sum_ms, median_ms, max_ms
FROM stage_groups
WHERE layer = :layer
ORDER BY sum_ms DESC, first_kernel, last_kernel, dispatches;

-- section: stage_buffers
-- title: Costliest command buffers
-- needs: stages
-- top: 5
SELECT command_buffer, encoder_spans, sum_ms, covered_ms, gpu_ms
FROM stage_buffers
WHERE layer = :layer
ORDER BY gpu_ms DESC, command_buffer;
