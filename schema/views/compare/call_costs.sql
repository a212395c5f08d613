-- contents: 'comparing', 'Which input shapes and callers does a cost come from?', 0
CREATE VIEW call_costs (
    -- One row of costs, split by process, input shapes and types, caller and copy direction.
    layer, layer_id,
    kind, -- As in costs; or module or frame, by own GPU time, or by own CPU time in a trace with no GPU.
    name, -- As in costs.
    pid, -- As in call_groups.
    input_shapes, -- JSON: the op's, or for a launch its op's.
    input_types, -- JSON, likewise.
    caller, -- The op of a launch or a launch call.
    direction, -- As in call_groups.
    nature, -- As in call_groups.
    calls, -- How many calls.
    total_ns, -- Their cost, in ns.
    typical_ns, -- The calls times the median call, in ns.
    step_calls, -- As calls, inside profiler steps.
    step_total_ns, -- As total_ns, inside profiler steps.
    step_typical_ns, -- As typical_ns, inside profiler steps.
    trimmed_ns, -- The calls times the mean of their middle half, in ns: the typical cost that comparisons test.
    step_trimmed_ns -- As trimmed_ns, inside profiler steps.
) AS
SELECT l.name, l.id, g.kind,
    {stable_name(n.content)},
    g.pid, {text_of(g.shapes_id)}, {text_of(g.types_id)}, {text_of(g.caller_id)},
    g.direction, g.nature, g.calls, g.total_ns, g.calls * g.median_ns,
    g.step_calls, g.step_total_ns, g.step_calls * g.step_median_ns, g.calls * g.trimmed_ns, g.step_calls * g.step_trimmed_ns
FROM layers l CROSS JOIN call_groups g ON g.layer_id = l.id CROSS JOIN texts n ON n.id = g.name_id;
