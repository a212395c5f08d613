-- contents: 'bottlenecks', 'Where does the CPU wait for the GPU?', 0
CREATE VIEW sync_points (
    -- One place where the CPU waits for the GPU: any *Synchronize* call, or a copy call of 30 us or more
    -- whose copy began before it returned.
    layer, layer_id,
    call, -- The blocking call.
    op_name, -- The outermost op around it that is no annotation, such as aten::item.
    frame, -- The innermost Python frame around it outside PyTorch.
    calls, -- How many calls.
    blocked_ns, -- Their whole lengths summed, in ns.
    max_ns -- The longest, in ns.
) AS
SELECT call, op_name, frame, sum(calls), {sum(blocked_ns)}, max(max_ns)
FROM step_sync_points
WHERE layer_id = :layer
GROUP BY call, op_name, frame;
