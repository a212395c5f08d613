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
    track_id, -- The track.
    is_idle -- 1 if the thread does no work.
) AS
SELECT
    l.name, l.id, t.pid, t.tid, t.name,
    coalesce((SELECT spans FROM covered_time WHERE layer_id = l.id AND track_id = t.id), 0),
    coalesce((SELECT covered_ns FROM covered_time WHERE layer_id = l.id AND track_id = t.id), 0),
    (SELECT {sum(samples)} FROM sample_totals WHERE layer_id = l.id AND track_id = t.id),
    (SELECT count(*) FROM stalls WHERE layer_id = l.id AND track_id = t.id),
    (SELECT {sum(duration_ms)} FROM stalls WHERE layer_id = l.id AND track_id = t.id),
    t.process_name, t.id, t.is_idle
FROM layers l CROSS JOIN tracks t ON t.layer_id = l.id
WHERE t.kind = 'thread' AND (
    EXISTS (SELECT 1 FROM _intervals WHERE layer_id = l.id AND track_id = t.id)
    OR EXISTS (SELECT 1 FROM sample_totals WHERE layer_id = l.id AND track_id = t.id)
    OR EXISTS (SELECT 1 FROM stalls WHERE layer_id = l.id AND track_id = t.id));
