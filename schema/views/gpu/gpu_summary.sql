-- contents: 'gpu', 'How busy was each device, and with what?', 1
CREATE VIEW gpu_summary (
    -- One device, and where its time went. Every figure is a union, so overlap never counts twice.
    layer, layer_id,
    device, -- Device number.
    launches, -- How many launches.
    span_ns, -- From the first start to the last end, in ns.
    busy_ns, -- Time with any launch running, in ns.
    idle_ns, -- The rest of the span, in ns.
    compute_ns, -- Time with a kernel running that is not a collective, in ns.
    communication_ns, -- Time with an NCCL or RCCL kernel running, in ns.
    memory_ns, -- Time with a copy or memset running, in ns.
    overlap_ns -- Time with both compute and communication running, in ns.
) AS
SELECT device, launches, span_ns, busy_ns, span_ns - busy_ns, compute_ns, communication_ns, memory_ns,
    compute_ns - kernels_ns + communication_ns
FROM (
    SELECT device, max(launches) AS launches, max(span_ns) AS span_ns, max(covered_ns) AS busy_ns,
        max(iif(part = 'compute', covered_ns, 0)) AS compute_ns,
        max(iif(part = 'communication', covered_ns, 0)) AS communication_ns,
        max(iif(part = 'memory', covered_ns, 0)) AS memory_ns,
        max(iif(part = 'kernels', covered_ns, 0)) AS kernels_ns
    FROM device_totals WHERE layer_id = :layer
    GROUP BY device);
