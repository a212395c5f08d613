-- contents: 'bottlenecks', 'Where does the CPU wait for the GPU in each step?', 0
CREATE VIEW step_sync_points (
    -- As sync_points, for one step.
    layer, layer_id,
    step, -- The step; NULL outside steps.
    call, -- As in sync_points.
    op_name, -- As in sync_points.
    frame, -- As in sync_points.
    calls, -- How many calls.
    blocked_ns, -- Their whole lengths summed, in ns.
    max_ns -- The longest, in ns.
) AS
SELECT step, call, op_name, frame, sum(calls), {sum(total_ns)}, max(max_ns)
FROM wait_totals
WHERE layer_id = :layer
GROUP BY step, call, op_name, frame;
