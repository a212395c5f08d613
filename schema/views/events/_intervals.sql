CREATE VIEW _intervals (
    -- The table intervals, for finding those of a layer or a track.
    layer_id, track_id, id, parent_id, depth, category, name, start_ns, duration_ns, self_ns,
    parent_op_id, argument_set_id, argument_values, command_buffer
) AS
SELECT r.layer_id, r.track_id, i.id, i.parent_id, i.depth, i.category, i.name, i.start_ns, i.duration_ns, i.self_ns,
    i.parent_op_id, i.argument_set_id, i.argument_values, i.command_buffer
FROM interval_ranges r CROSS JOIN intervals i ON i.id BETWEEN r.first_interval_id AND r.last_interval_id
WHERE +i.layer_id = r.layer_id;
