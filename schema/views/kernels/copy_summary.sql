-- contents: 'gpu', 'How much was copied in each direction, and how fast?', 0
CREATE VIEW copy_summary (
    -- One direction of memory copies.
    layer, layer_id,
    direction, -- HtoD, DtoH, DtoD and so on, from the copy's name.
    copies, -- How many copies.
    bytes, -- Their sizes summed, where known; NULL if none is.
    gpu_ns, -- Their lengths summed, in ns.
    gb_per_s, -- Bandwidth of those with a size, in 10^9 bytes a second.
    unsized_copies, -- How many of the copies have no size, and so are in neither bytes nor gb_per_s.
    sized_gpu_ns -- The lengths of the others summed, in ns. bytes over this is gb_per_s.
) AS
SELECT direction, sum(launches), iif(sum(sized_launches), {sum(bytes)}, NULL),
    {sum(total_ns)},
    total(bytes) / total(sized_ns), sum(launches - sized_launches),
    {sum(sized_ns)}
FROM (
    SELECT launches, total_ns, sized_launches, sized_ns, bytes,
        CASE
            WHEN kernel_name GLOB 'Memcpy ?to?*' THEN substr(kernel_name, 8, 4)
            WHEN kernel_name LIKE '%HostToDevice%' THEN 'HtoD'
            WHEN kernel_name LIKE '%DeviceToHost%' THEN 'DtoH'
            WHEN kernel_name LIKE '%DeviceToDevice%' THEN 'DtoD'
            ELSE kernel_name
        END AS direction
    FROM kernel_totals WHERE layer_id = :layer AND kind = 'memcpy')
GROUP BY direction;
