-- section: stall_summary
-- title: Stalls
-- needs: stalls
SELECT stalls, reports, suppressed, total_ms, min_ms, avg_ms, p50_ms, p95_ms, p99_ms, p999_ms, max_ms,
    iif(is_lower_bound, 'lower bounds', NULL) AS totals_are
FROM stall_summary
WHERE layer = :layer;

-- section: stall_histogram
-- title: Stall lengths
-- needs: stalls
-- top: 2000
-- shown: page
SELECT 'stalls' AS series, ms, count(*) AS count
FROM (
    SELECT CAST(printf('%.1e', duration_ms) AS REAL) AS ms
    FROM stalls
    WHERE layer_id = {layer_id(:layer)})
GROUP BY ms;

-- section: stall_functions
-- title: Innermost functions
-- needs: stalls
-- top: 10
-- note: `tsdb stalls --layer NAME` shows their callers, and --executable names the addresses.
SELECT name, count AS reports, total AS stalled_ns
FROM costs
WHERE layer = :layer AND kind = 'stall'
ORDER BY total DESC, name;

-- section: threads
-- title: Shards
-- needs: stalls
-- top: 10
SELECT process_name AS host, pid, tid, name, stalls, stalled_ms
FROM thread_summary
WHERE layer = :layer
ORDER BY stalled_ms DESC, track_id;

-- section: longest_stalls
-- title: Longest stalls
-- needs: stalls !summary
-- top: 5
SELECT logged_at, host, pid, shard, scheduling_group, reports, duration_ms
FROM stalls
WHERE layer_id = {layer_id(:layer)}
ORDER BY duration_ms DESC, id;

-- section: kernel_stacks
-- title: Kernel callstacks, innermost first
-- needs: stalls
-- top: 5
SELECT reports, total_ms, kernel_stack
FROM stall_kernel_stacks
WHERE layer = :layer
ORDER BY total_ms DESC, kernel_stack;
