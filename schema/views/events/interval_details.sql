-- contents: 'events', 'Which spans ran, when, and with what arguments?', 1
-- summaries: have no rows
CREATE VIEW interval_details (
    -- One interval, with its track and its arguments.
    layer, layer_id,
    interval_id, -- The interval.
    track_id, -- Its track.
    kind, -- The track's kind.
    pid, -- Process id.
    tid, -- Thread id.
    process_name, -- The process.
    track_name, -- The track's name.
    parent_id, -- The enclosing interval.
    depth, -- Number of ancestors.
    category, -- The event's category.
    name, -- The span's name.
    start_ns, -- Start, in ns.
    duration_ns, -- Length, in ns.
    self_ns, -- Length less the union of its children, in ns.
    args, -- JSON object: every argument.
    is_idle -- As in tracks.
) AS
SELECT
    l.name, l.id, e.id, t.id, t.kind, t.pid, t.tid, t.process_name, t.name,
    e.parent_id, e.depth, e.category, e.name, e.start_ns, e.duration_ns, e.self_ns,
    {arguments(e)},
    t.is_idle
FROM layers l CROSS JOIN _intervals e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id;
