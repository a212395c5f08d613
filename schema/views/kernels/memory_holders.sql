-- contents: 'gpu', 'What held the memory at its peak, and what grows?', 0
CREATE VIEW memory_holders (
    -- What one op and Python frame held of one device's memory at its peak. The rows add up to that, as memory_summary has it.
    layer, layer_id,
    device_type, -- As in memory_summary.
    device, -- Device number.
    op_name, -- The outermost op that allocated it; or "(before the capture)", which is negative if the trace has no totals and frees older memory.
    frame, -- The innermost Python frame around that, outside PyTorch.
    allocations, -- How many were live at the peak.
    bytes, -- Their sizes summed.
    growth_per_step_bytes -- How much more it holds after each step, if it grows in most; else 0. NULL with fewer than two steps.
) AS
SELECT l.name, l.id, {device_type(t.device_type)},
    t.device, t.op_name, t.frame, t.allocations, t.bytes, t.growth_per_step_bytes
FROM layers l CROSS JOIN _memory_totals t ON t.layer_id = l.id;
