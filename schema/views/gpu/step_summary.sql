-- contents: 'gpu', 'How long did each profiler step take?', 0
CREATE VIEW step_summary (
    -- One profiler step. A launch belongs to the step in which it was called, on whichever thread.
    layer, layer_id,
    step, -- The N of ProfilerStep#N.
    start_ns, -- Start, in ns.
    wall_ns, -- Length on the CPU, in ns.
    gpu_busy_ns, -- The union of its launches on each device, summed, in ns. They may run after it ends.
    launches, -- How many launches.
    done_ns, -- When its op and its last launch had both ended, in ns.
    step_ns -- The time since the step before was done, in ns. NULL for the first, but a lone step counts from its start.
) AS
SELECT step, start_ns, wall_ns, gpu_busy_ns, launches, done_ns,
    done_ns - iif(count(*) OVER (PARTITION BY pid) = 1, start_ns, lag(done_ns) OVER (PARTITION BY pid ORDER BY start_ns))
FROM (
    SELECT pid, step, start_ns, wall_ns, gpu_busy_ns, launches,
        max(end_ns) OVER (PARTITION BY pid ORDER BY start_ns) AS done_ns
    FROM step_totals WHERE layer_id = :layer);
