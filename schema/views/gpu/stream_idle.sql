-- contents: 'gpu', 'Why did each stream stand idle?', 0
CREATE VIEW stream_idle (
    -- One stream, and why it stood idle between launches.
    layer, layer_id,
    device, -- Device number.
    stream_id, -- Stream number.
    host_wait_ns, -- Gaps in which the CPU had not yet called the next launch, in ns.
    kernel_wait_ns, -- Other gaps under 30 us, the cost of starting a kernel, in ns.
    other_ns -- The remaining gaps, such as waits for another stream, in ns.
) AS
SELECT l.name, l.id, s.device, s.stream_id, s.host_ns, s.launch_ns, s.other_ns
FROM layers l CROSS JOIN stream_totals s ON s.layer_id = l.id;
