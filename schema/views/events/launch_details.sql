-- contents: 'events', 'What arguments did each launch have?', 0
-- summaries: have no rows
CREATE VIEW launch_details (
    -- One launch, with its track and its arguments.
    layer, layer_id,
    launch_id, -- The launch.
    track_id, -- Its track.
    pid, -- The track's process id.
    tid, -- The track's thread id.
    category, -- The event's category.
    kernel_name, -- The full name.
    start_ns, -- Start, in ns.
    duration_ns, -- Length, in ns.
    args -- JSON object: every argument.
) AS
SELECT l.name, l.id, e.id, t.id, t.pid, t.tid, e.event_category, e.kernel_name, e.start_ns, e.duration_ns,
    {arguments(e)}
FROM layers l CROSS JOIN launches e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id;
