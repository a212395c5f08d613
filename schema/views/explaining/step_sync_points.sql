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
SELECT step, call, op_name, frame, count(*), {sum(duration_ns)}, max(duration_ns)
FROM (
    SELECT call.name AS call, call.duration_ns,
        (SELECT op.name FROM intervals op WHERE op.id = b.op_interval_id) AS op_name,
        (SELECT frame.name FROM intervals frame WHERE frame.id = b.frame_interval_id) AS frame,
        {step_number(b.step_interval_id)} AS step
    FROM blocking_calls b CROSS JOIN intervals call ON call.id = b.call_interval_id
    WHERE b.layer_id = :layer)
GROUP BY step, call, op_name, frame;
