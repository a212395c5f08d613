CREATE VIEW gpu_summary (
    -- One device, and where its time went. Every figure is a union, so overlap never counts twice.
    layer, layer_id,
    device, -- Device number.
    launches, -- How many launches.
    span_ns, -- From the first start to the last end, in ns.
    busy_ns, -- Time with any launch running, in ns.
    idle_ns, -- The rest of the span, in ns.
    compute_ns, -- Time with a kernel running that is not a collective, in ns.
    communication_ns, -- Time with an NCCL or RCCL kernel running, in ns.
    memory_ns, -- Time with a copy or memset running, in ns.
    overlap_ns -- Time with both compute and communication running, in ns.
) AS
SELECT l.name, l.id, {0}, {1}, {2}, {3}, {2} - {3}, {4}, {5}, {6}, {4} + {5} - {7}
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    -- In start order, a launch adds to a union only the part past the reach of that union's earlier launches.
    SELECT json_array(
        device, count(*), coalesce(max(end_ns) - min(start_ns), 0),
        coalesce(sum(max(0, end_ns - max(start_ns, compute, communication, memory))), 0),
        coalesce(sum(max(0, end_ns - max(start_ns, compute))) FILTER (WHERE activity = 'compute'), 0),
        coalesce(sum(max(0, end_ns - max(start_ns, communication))) FILTER (WHERE activity = 'communication'), 0),
        coalesce(sum(max(0, end_ns - max(start_ns, memory))) FILTER (WHERE activity = 'memory'), 0),
        coalesce(sum(max(0, end_ns - max(start_ns, compute, communication))) FILTER (WHERE activity <> 'memory'), 0)) AS fields
    FROM (
        SELECT device, activity, start_ns, end_ns,
            coalesce(max(end_ns) FILTER (WHERE activity = 'compute') OVER earlier, start_ns) AS compute,
            coalesce(max(end_ns) FILTER (WHERE activity = 'communication') OVER earlier, start_ns) AS communication,
            coalesce(max(end_ns) FILTER (WHERE activity = 'memory') OVER earlier, start_ns) AS memory
        FROM (SELECT device, activity, start_ns, start_ns + duration_ns AS end_ns FROM launches WHERE layer_id = l.id)
        WINDOW earlier AS (PARTITION BY device ORDER BY start_ns ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))
    GROUP BY device))) packed;

CREATE VIEW stream_idle (
    -- One stream, and why it stood idle between launches.
    layer, layer_id,
    device, -- Device number.
    stream_id, -- Stream number.
    host_wait_ns, -- Gaps in which the CPU had not yet called the next launch, in ns.
    kernel_wait_ns, -- Other gaps under 30 us, the cost of starting a kernel, in ns.
    other_ns -- The remaining gaps, such as waits for another stream, in ns.
) AS
SELECT l.name, l.id, {0}, {1}, {2}, {3}, {4}
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(
        device, stream_id,
        coalesce(sum(start_ns - reach) FILTER (WHERE start_ns > reach AND called_ns > reach), 0),
        coalesce(sum(start_ns - reach) FILTER (WHERE start_ns - reach BETWEEN 1 AND 29999 AND called_ns > reach IS NOT TRUE), 0),
        coalesce(sum(start_ns - reach) FILTER (WHERE start_ns - reach >= 30000 AND called_ns > reach IS NOT TRUE), 0)) AS fields
    FROM (
        SELECT k.device, k.stream_id, k.start_ns, call.start_ns AS called_ns,
            max(k.start_ns + k.duration_ns) OVER (PARTITION BY k.device, k.stream_id ORDER BY k.start_ns, k.id
                ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach
        FROM launches k LEFT JOIN intervals call ON call.id = k.call_interval_id
        WHERE k.layer_id = l.id)
    GROUP BY device, stream_id))) packed;

CREATE VIEW step_summary (
    -- One profiler step. A launch belongs to the step in which it was called, on whichever thread.
    layer, layer_id,
    step, -- The N of ProfilerStep#N.
    start_ns, -- Start, in ns.
    wall_ns, -- Length on the CPU, in ns.
    gpu_busy_ns, -- The union of its launches on each device, summed, in ns. They may run after it ends.
    launches -- How many launches.
) AS
SELECT
    l.name, l.id, CAST(substr(op.name, length('ProfilerStep#') + 1) AS INTEGER), op.start_ns, op.duration_ns,
    (SELECT coalesce(sum(max(0, end_ns - max(start_ns, coalesce(reach, start_ns)))), 0)
     FROM (
        SELECT start_ns, start_ns + duration_ns AS end_ns,
            max(start_ns + duration_ns) OVER (PARTITION BY device ORDER BY start_ns
                ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach
        FROM launches WHERE step_interval_id = op.id)),
    (SELECT count(*) FROM launches WHERE step_interval_id = op.id)
FROM layers l CROSS JOIN steps s ON s.layer_id = l.id CROSS JOIN intervals op ON op.id = s.interval_id;

CREATE VIEW _collective_time (
    -- One layer's collective kernels, summed.
    layer, layer_id, run, repeat, total_ns
) AS
SELECT l.name, l.id, l.run, l.repeat,
    (SELECT sum(total_ns) FROM name_totals WHERE layer_id = l.id AND activity = 'communication')
FROM layers l;

CREATE VIEW rank_summary (
    -- One rank's device. The rank that joins collectives last spends least time in them: the others wait for it.
    layer, layer_id,
    run, -- The run.
    repeat, -- The repeat.
    rank, -- The rank.
    device, -- Device number.
    compute_ns, -- As in gpu_summary.
    communication_ns, -- As in gpu_summary.
    idle_ns, -- As in gpu_summary.
    wait_ns, -- How much longer each of its collectives took than on the repeat's quickest rank, summed, in ns.
    others_wait_for_it -- 1 for the rank that waits least, if another spends over 1% longer in collectives.
) AS
SELECT
    g.layer, g.layer_id, l.run, l.repeat, l.rank, g.device, g.compute_ns, g.communication_ns, g.idle_ns,
    -- Ranks run the same collectives in the same order, so a kernel's nth launch is one collective on all of them.
    (SELECT sum(own_ns - least_ns)
     FROM (
        SELECT max(duration_ns) FILTER (WHERE layer_id = l.id) AS own_ns, min(duration_ns) AS least_ns
        FROM (
            SELECT k.layer_id, kernel_name, duration_ns,
                row_number() OVER (PARTITION BY k.layer_id, kernel_name ORDER BY k.start_ns) AS nth
            FROM layers peer CROSS JOIN launches k ON k.layer_id = peer.id
            WHERE peer.run = l.run AND peer.repeat = l.repeat AND activity = 'communication')
        GROUP BY kernel_name, nth)),
    (SELECT coalesce(own.total_ns = min(total_ns) AND 1.01 * own.total_ns < max(total_ns), 0)
     FROM _collective_time WHERE run = l.run AND repeat = l.repeat)
FROM gpu_summary g CROSS JOIN layers l ON l.id = g.layer_id CROSS JOIN _collective_time own ON own.layer_id = l.id;
