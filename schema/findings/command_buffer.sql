-- A command buffer that stands out from the GPU's intervals; or else their names.
SELECT rule, subject, NULL, ns, 'ns', whole_ns, NULL, NULL, 1, NULL,
    iif(rule = 'encoder', '$1', 'Command buffer $1') || ' takes $3 ($4 of the GPU''s intervals)',
    iif(subject IN ('Vertex', 'Fragment', 'Compute'), 'Label the encoders, to see which of them that is.', 'Give it less to draw or compute.'),
    iif(rule = 'encoder', 'costs', 'command_buffer_summary')
FROM (
    SELECT *, max(rule = 'command_buffer' AND ns > whole_ns / 10 AND ns > 3 * whole_ns / size) OVER () AS stands_out
    FROM (
        SELECT 'command_buffer' AS rule, CAST(command_buffer AS TEXT) AS subject, total(covered_ms) * 1e6 AS ns,
            total(total(covered_ms)) OVER () * 1e6 AS whole_ns, count(*) OVER () AS size
        FROM source CROSS JOIN command_buffer_summary ON source.kind = 'gpu_lanes' AND layer_id = :layer GROUP BY command_buffer
        UNION ALL
        SELECT 'encoder', name, total - idle_total, total(total - idle_total) OVER (), NULL
        FROM source CROSS JOIN costs ON source.kind = 'gpu_lanes' AND layer_id = :layer))
WHERE (rule = 'command_buffer') = stands_out
