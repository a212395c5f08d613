-- contents: 'events', 'Which instants, counter readings and flow points are there?', 0
-- summaries: have no rows
CREATE VIEW point_details (
    -- One instant, counter reading or flow point, with its track and its arguments.
    layer, layer_id,
    phase, -- i for an instant, C for a counter, and s, t or f for a flow.
    track_id, -- Its track.
    pid, -- Process id.
    tid, -- Thread id.
    category, -- The event's category.
    name, -- The event's name.
    time_ns, -- When, in ns.
    event_id, -- A counter's or flow's id.
    scope, -- An instant's scope, or a flow's binding.
    args -- JSON object: every argument.
) AS
SELECT l.name, l.id, 'i', t.id, t.pid, t.tid, e.category, e.name, e.time_ns, NULL, e.scope,
    {arguments(e)}
FROM layers l CROSS JOIN instants e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id
UNION ALL
SELECT l.name, l.id, 'C', t.id, t.pid, t.tid, e.category, e.name, e.time_ns, e.counter_id, NULL,
    {arguments(e)}
FROM layers l CROSS JOIN counters e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id
UNION ALL
SELECT l.name, l.id, e.phase, t.id, t.pid, t.tid, e.category, e.name, e.time_ns, e.flow_id, e.binding,
    {arguments(e)}
FROM layers l CROSS JOIN flows e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id;
