-- contents: 'gpu', 'What was each device''s peak memory?', 0
-- summaries: keep its rows if it has trace
CREATE VIEW memory_summary (
    -- One device's peak memory, from PyTorch's [memory] events.
    layer, layer_id,
    device_type, -- cpu, cuda, hip, or PyTorch's number for another type.
    device, -- Device number.
    events, -- How many allocations and frees.
    peak_allocated_bytes, -- The most that tensors held; in traces without totals, above what they held at the start.
    peak_reserved_bytes -- The most that the allocator held.
) AS
SELECT device_type, device, sum(events), max(0, max(highest_bytes)), max(reserved_bytes)
FROM memory_levels WHERE layer_id = :layer
GROUP BY device_type, device;
