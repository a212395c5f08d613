-- contents: 'kernels', 'Which kernels take the most time?', 1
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
SELECT l.name, l.id, k.kind, k.kernel_name, k.launches, k.total_ns / 1e3, k.total_ns / 1e3 / k.launches, k.median_ns / 1e3,
    k.max_ns / 1e3, 100.0 * k.total_ns / whole.value
FROM layers l CROSS JOIN {all_gpu_time(l.id)} whole
CROSS JOIN kernel_totals k ON k.layer_id = l.id;
