CREATE VIEW stream_idle (
    -- One stream, and why it stood idle between launches.
    layer, layer_id,
    device, -- Device number.
    stream_id, -- Stream number.
    host_wait_ns, -- Gaps in which the CPU had not yet called the next launch, in ns.
    kernel_wait_ns, -- Other gaps under 30 us, the cost of starting a kernel, in ns.
    other_ns -- The remaining gaps, such as waits for another stream, in ns.
) AS
SELECT device, stream_id,
    {sum(iif(cause = 'host', gap_ns, 0))},
    {sum(iif(cause = 'launch', gap_ns, 0))},
    {sum(iif(cause = 'other', gap_ns, 0))}
FROM (
    SELECT device, stream_id, max(0, start_ns - reach) AS gap_ns, {gap_cause(reach; called_ns; start_ns - reach)} AS cause
    FROM (
        SELECT device, stream_id, start_ns, called_ns,
            {reach(device, stream_id; true)} AS reach
        FROM (
            SELECT k.device, k.stream_id, k.start_ns, k.start_ns + k.duration_ns AS end_ns, call.start_ns AS called_ns
            FROM launches k LEFT JOIN intervals call ON call.id = k.call_interval_id
            WHERE k.layer_id = :layer)))
GROUP BY device, stream_id;
