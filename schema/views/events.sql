CREATE VIEW _intervals (
    -- The table intervals, for finding those of a layer or a track.
    layer_id, track_id, id, parent_id, depth, category, name, start_ns, duration_ns, self_ns,
    parent_op_id, argument_set_id, argument_values, command_buffer
) AS
SELECT r.layer_id, r.track_id, i.id, parent_id, depth, category, name, start_ns, duration_ns, self_ns,
    parent_op_id, argument_set_id, argument_values, command_buffer
FROM interval_ranges r CROSS JOIN intervals i ON i.id BETWEEN r.first_interval_id AND r.last_interval_id
WHERE +i.layer_id = r.layer_id;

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
    args -- JSON object: every argument.
) AS
SELECT
    l.name, l.id, e.id, t.id, t.kind, t.pid, t.tid, t.process_name, t.name,
    e.parent_id, e.depth, e.category, e.name, e.start_ns, e.duration_ns, e.self_ns, {arguments}
FROM layers l CROSS JOIN _intervals e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id;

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
SELECT l.name, l.id, e.id, t.id, t.pid, t.tid, e.event_category, e.kernel_name, e.start_ns, e.duration_ns, {arguments}
FROM layers l CROSS JOIN launches e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id;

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
SELECT l.name, l.id, 'i', t.id, t.pid, t.tid, e.category, e.name, e.time_ns, NULL, e.scope, {arguments}
FROM layers l CROSS JOIN instants e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id
UNION ALL
SELECT l.name, l.id, 'C', t.id, t.pid, t.tid, e.category, e.name, e.time_ns, e.counter_id, NULL, {arguments}
FROM layers l CROSS JOIN counters e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id
UNION ALL
SELECT l.name, l.id, e.phase, t.id, t.pid, t.tid, e.category, e.name, e.time_ns, e.flow_id, e.binding, {arguments}
FROM layers l CROSS JOIN flows e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id;

CREATE VIEW counter_values (
    -- One series of one counter reading.
    layer, layer_id,
    pid, -- Process id.
    name, -- The counter's name.
    counter_id, -- Tells apart counters of one name.
    series, -- The series.
    time_ns, -- When, in ns.
    value -- The reading, in the counter's own unit.
) AS
SELECT l.name, l.id, t.pid, e.name, e.counter_id, series.key, e.time_ns, series.value
FROM layers l CROSS JOIN counters e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id
CROSS JOIN json_each({arguments}) series;
