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
SELECT direction, count(*), iif(count(bytes), {sum(bytes)}, NULL),
    {sum(duration_ns)},
    total(bytes) / total(duration_ns) FILTER (WHERE bytes IS NOT NULL), count(*) - count(bytes),
    {sum(iif(bytes IS NULL, 0, duration_ns))}
FROM (
    SELECT bytes, duration_ns,
        CASE
            WHEN kernel_name GLOB 'Memcpy ?to?*' THEN substr(kernel_name, 8, 4)
            WHEN kernel_name LIKE '%HostToDevice%' THEN 'HtoD'
            WHEN kernel_name LIKE '%DeviceToHost%' THEN 'DtoH'
            WHEN kernel_name LIKE '%DeviceToDevice%' THEN 'DtoD'
            ELSE kernel_name
        END AS direction
    FROM launches WHERE layer_id = :layer AND kind = 'memcpy')
GROUP BY direction;
