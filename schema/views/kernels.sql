CREATE VIEW kernel_ops (
    -- One launch, and the op that launched it.
    layer, layer_id,
    launch_id, -- The launch.
    kind, -- kernel, memcpy or memset.
    kernel_name, -- Its full name.
    op_name, -- The op; NULL if it has none.
    method, -- correlation, external_id or time; with no op, outside_op or no_launch_call.
    duration_ns, -- Length, in ns.
    delay_ns, -- From the end of its call to its start, at least 0, in ns; NULL with no call.
    input_shapes -- JSON: the shapes of that very call of the op.
) AS
SELECT
    l.name, l.id, k.id, k.kind, k.kernel_name, op.name, k.attribution, k.duration_ns,
    (SELECT max(0, k.start_ns - call.start_ns - call.duration_ns) FROM intervals call WHERE call.id = k.call_interval_id),
    (SELECT input_shapes FROM argument_sets WHERE id = op.argument_set_id)
FROM layers l CROSS JOIN launches k ON k.layer_id = l.id LEFT JOIN intervals op ON op.id = k.op_interval_id;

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
SELECT l.name, l.id, {0}, {1}, {2}, {3} / 1e3, {3} / 1e3 / {2}, {4} / 1e3, {5} / 1e3,
    100.0 * {3} / (SELECT total(total_ns) FROM name_totals WHERE layer_id = l.id AND activity > '')
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(kind, kernel_name, count(*), sum(duration_ns),
        avg(duration_ns) FILTER (WHERE 2 * position BETWEEN size AND size + 2), max(duration_ns)) AS fields
    FROM (
        SELECT kind, kernel_name, duration_ns, row_number() OVER same_name AS position, count(*) OVER same_name AS size
        FROM launches WHERE layer_id = l.id
        WINDOW same_name AS (PARTITION BY kind, kernel_name ORDER BY duration_ns
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
    GROUP BY kind, kernel_name))) packed;

CREATE VIEW attribution_summary (
    -- One method of finding a launch's op. The rows add up to all GPU time.
    layer, layer_id,
    method, -- As in kernel_ops.
    has_op, -- 1 if the method finds an op.
    launches, -- How many launches.
    gpu_ns, -- Their lengths summed, in ns.
    percent, -- gpu_ns as a share of all the layer's launches.
    mean_delay_ns, -- Their mean launch delay, in ns.
    max_delay_ns -- The longest, in ns.
) AS
SELECT
    layer, layer_id, method, method NOT IN ('outside_op', 'no_launch_call'), count(*), sum(duration_ns),
    100.0 * total(duration_ns) / (SELECT total(total_ns) FROM name_totals n WHERE n.layer_id = k.layer_id AND n.activity > ''),
    avg(delay_ns), max(delay_ns)
FROM kernel_ops k
GROUP BY layer_id, layer, method;

CREATE VIEW copy_summary (
    -- One direction of memory copies.
    layer, layer_id,
    direction, -- HtoD, DtoH, DtoD and so on, from the copy's name.
    copies, -- How many copies.
    bytes, -- Their sizes summed, where known.
    gpu_ns, -- Their lengths summed, in ns.
    gb_per_s -- Bandwidth of those with a size, in 10^9 bytes a second.
) AS
SELECT
    l.name, l.id,
    CASE
        WHEN k.kernel_name GLOB 'Memcpy ?to?*' THEN substr(k.kernel_name, 8, 4)
        WHEN k.kernel_name LIKE '%HostToDevice%' THEN 'HtoD'
        WHEN k.kernel_name LIKE '%DeviceToHost%' THEN 'DtoH'
        WHEN k.kernel_name LIKE '%DeviceToDevice%' THEN 'DtoD'
        ELSE k.kernel_name
    END AS direction,
    count(*), coalesce(sum(k.bytes), 0), sum(k.duration_ns),
    total(k.bytes) / total(k.duration_ns) FILTER (WHERE k.bytes IS NOT NULL)
FROM layers l CROSS JOIN launches k ON k.layer_id = l.id
WHERE k.kind = 'memcpy'
GROUP BY l.id, l.name, direction;

CREATE VIEW collective_summary (
    -- One kind of collective and group size.
    layer, layer_id,
    collective, -- Such as allreduce; the kernel's name if the trace does not say.
    group_size, -- How many ranks take part.
    launches, -- How many kernels.
    bytes, -- Their input sizes summed; NULL if the trace gives none.
    gpu_ns -- Their lengths summed, in ns, which includes waiting for other ranks.
) AS
SELECT
    l.name, l.id,
    coalesce(json_extract(d.args, '$."Collective name"'), k.kernel_name) AS collective,
    json_extract(d.args, '$."Group size"') AS group_size,
    count(*),
    sum(json_extract(d.args, '$."In msg nelems"') * (
        SELECT column1 FROM (VALUES
            (1, ' Byte Char Bool QInt8 QUInt8 Float8_e4m3fn Float8_e4m3fnuz Float8_e5m2 Float8_e5m2fnuz '),
            (2, ' Half BFloat16 Short UInt16 '),
            (4, ' Float Int UInt32 QInt32 ComplexHalf '),
            (8, ' Double Long UInt64 ComplexFloat '),
            (16, ' ComplexDouble '))
        WHERE instr(column2, ' ' || json_extract(d.args, '$.dtype') || ' '))),
    sum(k.duration_ns)
FROM layers l CROSS JOIN launches k ON k.layer_id = l.id CROSS JOIN launch_details d ON d.launch_id = k.id
WHERE k.activity = 'communication'
GROUP BY l.id, l.name, collective, group_size;

CREATE VIEW memory_summary (
    -- One device's peak memory, from PyTorch's [memory] events.
    layer, layer_id,
    device_type, -- cpu, cuda, hip, or PyTorch's number for another type.
    device, -- Device number.
    events, -- How many allocations and frees.
    peak_allocated_bytes, -- The most that tensors held; in traces without totals, above what they held at the start.
    peak_reserved_bytes -- The most that the allocator held.
) AS
SELECT l.name, l.id, CASE {0} WHEN 0 THEN 'cpu' WHEN 1 THEN 'cuda' WHEN 6 THEN 'hip' ELSE CAST({0} AS TEXT) END, {1}, {2}, {3}, {4}
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(device_type, device, count(*), coalesce(max(allocated), max(0, max(running))), max(reserved)) AS fields
    FROM (
        SELECT device_type, device, allocated, reserved,
            sum(bytes) OVER (PARTITION BY device_type, device ORDER BY time_ns ROWS UNBOUNDED PRECEDING) AS running
        FROM (
            SELECT time_ns, json_extract(args, '$."Device Type"') AS device_type, json_extract(args, '$."Device Id"') AS device,
                json_extract(args, '$.Bytes') AS bytes, json_extract(args, '$."Total Allocated"') AS allocated,
                json_extract(args, '$."Total Reserved"') AS reserved
            FROM (SELECT time_ns, {arguments} AS args FROM instants e WHERE layer_id = l.id AND name = '[memory]')))
    GROUP BY device_type, device))) packed;
