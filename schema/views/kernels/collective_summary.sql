-- contents: 'ranks', 'What time and bandwidth does each kind of collective have?', 0
CREATE VIEW collective_summary (
    -- One kind of collective and group size.
    layer, layer_id,
    collective, -- Such as allreduce; the kernel's name if the trace does not say.
    group_size, -- How many ranks take part.
    launches, -- How many kernels.
    bytes, -- Their input sizes summed; NULL if the trace gives none.
    gpu_ns, -- Their lengths summed, in ns, which includes waiting for other ranks.
    gb_per_s, -- The larger of input and output over that time, in 10^9 bytes a second; NULL with no sizes.
    bus_gb_per_s -- The same as it loads each link, which compares with the hardware's peak whatever the group size.
) AS
SELECT collective, group_size, launches, bytes, gpu_ns, gb_per_s,
    gb_per_s * CASE
        WHEN collective LIKE '%all%reduce%' THEN 2.0 * (group_size - 1) / group_size
        WHEN collective LIKE '%all%' OR collective LIKE '%scatter%' OR collective LIKE '%gather%' THEN 1.0 * (group_size - 1) / group_size
        ELSE 1
    END
FROM (
    SELECT c.name AS collective, group_size, count(*) AS launches,
        iif(count(bytes), {sum(bytes)}, NULL) AS bytes,
        {sum(duration_ns)} AS gpu_ns,
        total(largest_bytes) / total(duration_ns) FILTER (WHERE largest_bytes IS NOT NULL) AS gb_per_s
    FROM collectives c
    WHERE layer_id = :layer
    GROUP BY c.name, group_size);
