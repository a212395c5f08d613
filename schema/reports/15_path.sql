-- section: critical_path
-- title: Critical path
-- needs: path
-- top: 10
-- brief: 6
SELECT category, name, {sum(duration_ns)} AS duration_ns, 100 * total(duration_ns) / total(total(duration_ns)) OVER () AS percent
FROM path_totals
WHERE layer_id = {layer_id(:layer)} AND (NOT :brief OR aside IS NULL AND category <> 'unrecorded')
GROUP BY category, name
ORDER BY duration_ns DESC, name, category;

-- section: gpu_gaps
-- title: Why the GPU stood idle, and what the CPU was in
-- needs: launches
-- top: 10
-- brief: 3
SELECT device, cause, host_op, gaps, idle_ns, max_ns
FROM gap_summary
WHERE layer = :layer
    AND (NOT :brief OR idle_ns > :one_percent_ns)
ORDER BY idle_ns DESC, device, cause, host_op;

-- section: sync_points
-- title: Where the CPU waits for the GPU
-- needs: launches
-- top: 10
-- brief: 3
SELECT call, op_name, frame, calls, blocked_ns, max_ns
FROM sync_points
WHERE layer = :layer
    AND (NOT :brief OR blocked_ns > :one_percent_ns)
ORDER BY blocked_ns DESC, call, op_name, frame;
