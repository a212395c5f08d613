-- contents: 'threads', 'Which threads did the work?', 1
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
SELECT t.pid, t.tid, t.name, own.spans, own.covered_ns, own.samples, own.stalls, own.stalled_ms, t.process_name, t.id, t.is_idle
FROM (
    SELECT track_id, max(spans) AS spans, max(covered_ns) AS covered_ns, {sum(samples)} AS samples,
        max(stalls) AS stalls, max(stalled_ms) AS stalled_ms
    FROM (
        SELECT track_id, spans, covered_ns, 0 AS samples, 0 AS stalls, 0 AS stalled_ms FROM covered_time WHERE layer_id = :layer
        UNION ALL
        SELECT track_id, 0, 0, samples, 0, 0 FROM sample_totals WHERE layer_id = :layer
        UNION ALL
        SELECT track_id, 0, 0, 0, stalls, stalled_ms FROM _stall_totals WHERE layer_id = :layer)
    GROUP BY track_id) own
CROSS JOIN tracks t ON t.id = own.track_id
WHERE t.kind = 'thread';
