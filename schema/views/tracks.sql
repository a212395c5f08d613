CREATE VIEW covered_time (
    -- One track with spans (intervals, launches or stages), and the time during which any of them ran.
    layer, layer_id,
    track_id, -- The track.
    kind, -- thread, gpu, async or other.
    pid, -- Process id.
    tid, -- Thread id or stream.
    name, -- The track's name.
    spans, -- How many spans it has.
    sum_ns, -- Their lengths summed, in ns. Nesting and overlap count twice.
    covered_ns, -- Their union, in ns.
    state -- xctrace: the GPU state of its rows.
) AS
SELECT
    l.name, l.id, t.id, t.kind, t.pid, t.tid, t.name,
    (SELECT count(*) FROM _intervals WHERE layer_id = l.id AND track_id = t.id)
        + (SELECT count(*) FROM launches WHERE layer_id = l.id AND track_id = t.id)
        + (SELECT count(*) FROM stages WHERE layer_id = l.id),
    -- In two halves, since a few spans left open from time 0 until today would overflow sum().
    (SELECT coalesce(sum(duration_ns >> 32) * 4294967296 + sum(duration_ns & 4294967295), 0)
     FROM _intervals WHERE layer_id = l.id AND track_id = t.id)
        + (SELECT coalesce(sum(duration_ns), 0) FROM launches WHERE layer_id = l.id AND track_id = t.id)
        + (SELECT coalesce(sum(duration_ns), 0) FROM stages WHERE layer_id = l.id),
    -- In start order, a span adds only the part that reaches past every span before it.
    (SELECT coalesce(sum(max(0, end_ns - max(start_ns, coalesce(reach, start_ns)))), 0)
     FROM (
        SELECT start_ns, end_ns,
            max(end_ns) OVER (ORDER BY start_ns ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach
        FROM (
            SELECT start_ns, start_ns + duration_ns AS end_ns
            FROM _intervals WHERE layer_id = l.id AND track_id = t.id AND parent_id IS NULL
            UNION ALL
            SELECT start_ns, start_ns + duration_ns FROM launches WHERE layer_id = l.id AND track_id = t.id
            UNION ALL
            SELECT start_ns, start_ns + duration_ns FROM stages WHERE layer_id = l.id))),
    t.gpu_state
FROM layers l CROSS JOIN tracks t ON t.layer_id = l.id
WHERE EXISTS (SELECT 1 FROM _intervals WHERE layer_id = l.id AND track_id = t.id)
    OR EXISTS (SELECT 1 FROM launches WHERE layer_id = l.id AND track_id = t.id)
    OR EXISTS (SELECT 1 FROM stages WHERE layer_id = l.id);

CREATE VIEW thread_summary (
    -- One thread with any intervals, samples or stalls.
    layer, layer_id,
    pid, -- Process id.
    tid, -- Thread id, or shard.
    name, -- The thread's name.
    intervals, -- How many intervals it has.
    busy_ns, -- Their union, in ns.
    samples, -- How many samples it has.
    stalls, -- How many stalls it has.
    stalled_ms, -- Their lengths summed, in ms.
    process_name, -- The process, or for stalls the host.
    track_id -- The track.
) AS
SELECT
    l.name, l.id, t.pid, t.tid, t.name,
    coalesce((SELECT spans FROM covered_time WHERE layer_id = l.id AND track_id = t.id), 0),
    coalesce((SELECT covered_ns FROM covered_time WHERE layer_id = l.id AND track_id = t.id), 0),
    (SELECT coalesce(sum(samples), 0) FROM sample_totals WHERE layer_id = l.id AND track_id = t.id),
    (SELECT count(*) FROM stalls WHERE layer_id = l.id AND track_id = t.id),
    (SELECT coalesce(sum(duration_ms), 0) FROM stalls WHERE layer_id = l.id AND track_id = t.id),
    t.process_name, t.id
FROM layers l CROSS JOIN tracks t ON t.layer_id = l.id
WHERE t.kind = 'thread' AND (
    EXISTS (SELECT 1 FROM _intervals WHERE layer_id = l.id AND track_id = t.id)
    OR EXISTS (SELECT 1 FROM sample_totals WHERE layer_id = l.id AND track_id = t.id)
    OR EXISTS (SELECT 1 FROM stalls WHERE layer_id = l.id AND track_id = t.id));
