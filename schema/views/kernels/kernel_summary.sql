CREATE VIEW kernel_summary (
    -- One kernel, copy or memset name.
    layer, layer_id,
    kind, -- kernel, memcpy or memset.
    kernel_name, -- The full name.
    launches, -- How many launches.
    total_us, -- Their lengths summed, in us.
    mean_us, -- Their mean, in us.
    median_us, -- Their median, in us.
    max_us, -- The longest, in us.
    percent -- total_us as a share of all the layer's launches.
) AS
SELECT kind, kernel_name, launches, total_ns / 1e3, total_ns / 1e3 / launches, median_ns / 1e3, max_ns / 1e3,
    100.0 * total_ns / all_gpu_ns
FROM {all_gpu_time}
CROSS JOIN (
    SELECT kind, kernel_name, count(*) AS launches, max(duration_ns) AS max_ns,
        {sum(duration_ns)} AS total_ns,
        {median(duration_ns)} AS median_ns
    FROM (
        SELECT kind, kernel_name, duration_ns,
            {ranked(kind, kernel_name; duration_ns)}
        FROM launches WHERE layer_id = :layer)
    GROUP BY kind, kernel_name);
