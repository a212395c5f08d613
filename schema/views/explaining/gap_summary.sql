-- contents: 'bottlenecks', 'Why did the GPU stand idle, in all?', 0
CREATE VIEW gap_summary (
    -- The rows of gpu_gaps with one device, cause and host op.
    layer, layer_id,
    device, -- Device number.
    cause, -- As in gpu_gaps.
    host_op, -- As in gpu_gaps.
    gaps, -- How many there are.
    idle_ns, -- Their lengths summed, in ns.
    max_ns -- The longest, in ns.
) AS
SELECT l.name, l.id, g.device, g.cause, g.host_op, g.gaps, g.total_ns, g.max_ns
FROM layers l CROSS JOIN gap_totals g ON g.layer_id = l.id;
