-- contents: 'gpu', 'How did the memory in use rise and fall?', 0
CREATE VIEW memory_levels (
    -- One device's memory in a 400th of the time from the first [memory] event to the last. Slices with no event have no row.
    layer, layer_id,
    device_type, -- As in memory_summary.
    device, -- Device number.
    time_ns, -- When it was highest, in ns.
    events, -- How many allocations and frees.
    highest_bytes, -- What tensors held then, counted as in memory_summary.
    final_bytes, -- What they held after the last event, and so until the next row.
    reserved_bytes -- The most that the allocator held.
) AS
SELECT l.name, l.id, {device_type(t.device_type)},
    t.device, t.time_ns, t.events, t.highest_bytes, t.final_bytes, t.reserved_bytes
FROM layers l CROSS JOIN _memory_levels t ON t.layer_id = l.id;
