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
    state, -- xctrace: the GPU state of its rows.
    is_idle -- 1 if the track is no work.
) AS
SELECT
    l.name, l.id, t.id, t.kind, t.pid, t.tid, t.name,
    (SELECT count(*) FROM _intervals WHERE layer_id = l.id AND track_id = t.id)
        + (SELECT count(*) FROM launches WHERE layer_id = l.id AND track_id = t.id)
        + (SELECT count(*) FROM stages WHERE layer_id = l.id),
    (SELECT {sum(duration_ns)} FROM _intervals WHERE layer_id = l.id AND track_id = t.id)
        + (SELECT {sum(duration_ns)} FROM launches WHERE layer_id = l.id AND track_id = t.id)
        + (SELECT {sum(duration_ns)} FROM stages WHERE layer_id = l.id),
    (SELECT {sum(covered_ns)}
     FROM (
        SELECT
            {newly_covered(NULL; true)} AS covered_ns
        FROM (
            SELECT start_ns, start_ns + duration_ns AS end_ns
            FROM _intervals WHERE layer_id = l.id AND track_id = t.id AND parent_id IS NULL
            UNION ALL
            SELECT start_ns, start_ns + duration_ns FROM launches WHERE layer_id = l.id AND track_id = t.id
            UNION ALL
            SELECT start_ns, start_ns + duration_ns FROM stages WHERE layer_id = l.id))),
    t.gpu_state, t.is_idle
FROM layers l CROSS JOIN tracks t ON t.layer_id = l.id
WHERE EXISTS (SELECT 1 FROM _intervals WHERE layer_id = l.id AND track_id = t.id)
    OR EXISTS (SELECT 1 FROM launches WHERE layer_id = l.id AND track_id = t.id)
    OR EXISTS (SELECT 1 FROM stages WHERE layer_id = l.id);
