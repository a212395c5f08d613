-- section: critical_path
-- title: Critical path
-- needs: path
-- scope: layer step
-- top: 10
-- brief: 6
SELECT category, name, {sum(duration_ns)} AS duration_ns, 100 * total(duration_ns) / total(total(duration_ns)) OVER () AS percent
FROM critical_path
WHERE layer = :layer
    AND step = :step
GROUP BY category, name
ORDER BY duration_ns DESC, name, category;

-- section: path_categories
-- title: Critical path
-- needs: path
-- scope: layer step
-- shown: page
SELECT category, {sum(duration_ns)} AS duration_ns
FROM critical_path
WHERE layer = :layer
    AND step = :step
GROUP BY category
ORDER BY duration_ns DESC;

-- section: gpu_gaps
-- title: Why the GPU stood idle, and what the CPU was in
-- needs: launches
-- top: 10
-- brief: 3
SELECT device, cause, host_op, gaps, idle_ns, max_ns
FROM gap_summary
WHERE layer = :layer
    AND idle_ns > :worth
ORDER BY idle_ns DESC, device, cause, host_op;

-- section: gpu_gaps
-- title: Why the GPU stood idle, and what the CPU was in
-- needs: launches !summary
-- scope: step
-- top: 10
SELECT device, cause, host_op, count(*) AS gaps, {sum(duration_ns)} AS idle_ns, max(duration_ns) AS max_ns
FROM gpu_gaps
WHERE layer = :layer AND step = :step
GROUP BY device, cause, host_op
ORDER BY idle_ns DESC, device, cause, host_op;

-- section: sync_points
-- title: Where the CPU waits for the GPU
-- needs: launches
-- top: 10
-- brief: 3
SELECT call, op_name, frame, calls, blocked_ns, max_ns
FROM sync_points
WHERE layer = :layer
    AND blocked_ns > :worth
ORDER BY blocked_ns DESC, call, op_name, frame;

-- section: sync_points
-- title: Where the CPU waits for the GPU
-- needs: launches
-- scope: step
-- top: 5
SELECT call, op_name, frame, calls, blocked_ns, max_ns
FROM step_sync_points
WHERE layer = :layer AND step = :step
ORDER BY blocked_ns DESC, call, op_name, frame;
