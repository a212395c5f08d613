-- section: interval_groups
-- title: Interval groups
-- needs: lanes
-- top: 20
-- note: Intervals overlap, so a sum is not utilisation; covered time is their union.

SELECT pid, category, channel, state, depth, intervals, sum_ms, max_ms
FROM interval_groups
WHERE layer = :layer
ORDER BY sum_ms DESC, pid, channel, depth;

-- section: covered_time
-- title: Covered time
-- needs: lanes
-- top: 10
SELECT pid, name, state, spans, sum_ns, covered_ns
FROM covered_time
WHERE layer = :layer
ORDER BY covered_ns DESC, track_id;

-- section: command_buffers
-- title: Costliest command buffers
-- needs: gpu_lanes
-- top: 12
-- note: These are GPU intervals, not shader timings.
SELECT pid, command_buffer, start_ms, intervals, sum_ms, max_ms, covered_ms, covered_all_depths_ms, channel
FROM command_buffer_summary
WHERE layer = :layer
ORDER BY sum_ms DESC, command_buffer, channel;

-- section: spans
-- title: Top interval names
-- needs: lanes
-- top: 10
SELECT name, count, total AS self_ns
FROM costs
WHERE layer = :layer AND kind = 'interval'
ORDER BY total DESC, name;
