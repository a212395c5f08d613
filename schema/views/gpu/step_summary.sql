-- contents: 'gpu', 'How long did each step take?', 0
CREATE VIEW step_summary (
    -- One step: a ProfilerStep#N, or else an annotation that repeats. A launch belongs to the step in which it was called,
    -- on whichever thread.
    layer, layer_id,
    step, -- The number that its name ends in, if those rise; else its place, from 1.
    start_ns, -- Start, in ns.
    wall_ns, -- Length on the CPU, in ns.
    gpu_busy_ns, -- The union of its launches on each device, summed, in ns. They may run after it ends.
    launches, -- How many launches.
    done_ns, -- When its op and its last launch had both ended, in ns.
    step_ns, -- The time since the step before was done, in ns. NULL for the first; a lone one counts from its start, less any wait for earlier work.
    name, -- The annotation, without its numbers.
    is_warm_up, -- 1 for a leading step that takes over twice the median.
    phase, -- A server's prefill, decode or mixed.
    batch -- How many requests that was for.
) AS
SELECT step, start_ns, wall_ns, gpu_busy_ns, launches, done_ns,
    iif(count(*) OVER (PARTITION BY pid) = 1, done_ns - start_ns - held_ns, done_ns - lag(done_ns) OVER (PARTITION BY pid ORDER BY start_ns)),
    name, is_warm_up, phase, batch
FROM (
    SELECT pid, step, start_ns, wall_ns, gpu_busy_ns, launches, name, is_warm_up, phase, batch, held_ns,
        max(end_ns) OVER (PARTITION BY pid ORDER BY start_ns) AS done_ns
    FROM step_totals WHERE layer_id = :layer);
