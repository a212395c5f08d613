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
SELECT {device_type(device_type)},
    device, count(*), coalesce(max(allocated), max(0, CAST(max(running) AS INTEGER))), max(reserved)
FROM (
    SELECT device_type, device, allocated, reserved,
        iif(bytes IS NULL, NULL, total(bytes) OVER (PARTITION BY device_type, device ORDER BY time_ns ROWS UNBOUNDED PRECEDING))
            AS running
    FROM (
        SELECT time_ns, json_extract(args, '$."Device Type"') AS device_type, json_extract(args, '$."Device Id"') AS device,
            json_extract(args, '$.Bytes') AS bytes, json_extract(args, '$."Total Allocated"') AS allocated,
            json_extract(args, '$."Total Reserved"') AS reserved
        FROM (
            SELECT e.time_ns,
                {arguments(e)} AS args
            FROM instants e WHERE e.layer_id = :layer AND e.name = '[memory]'
            LIMIT -1)))
GROUP BY device_type, device;
