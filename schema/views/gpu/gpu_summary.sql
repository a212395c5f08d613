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
    compute_ns + communication_ns - kernels_ns
FROM (
    SELECT device, count(*) AS launches, coalesce(max(end_ns) - min(start_ns), 0) AS span_ns,
        {sum(busy)} AS busy_ns,
        {sum(compute)} AS compute_ns,
        {sum(communication)} AS communication_ns,
        {sum(memory)} AS memory_ns,
        {sum(kernels)} AS kernels_ns
    FROM (
        SELECT device, start_ns, end_ns,
            {newly_covered(device; true)} AS busy,
            {newly_covered(device; activity = 'compute')} AS compute,
            {newly_covered(device; activity = 'communication')} AS communication,
            {newly_covered(device; activity = 'memory')} AS memory,
            {newly_covered(device; activity <> 'memory')} AS kernels
        FROM (SELECT device, activity, start_ns, start_ns + duration_ns AS end_ns FROM launches WHERE layer_id = :layer))
    GROUP BY device);
