-- contents: 'stacks', 'Who calls a function, and what does it call?', 0
CREATE VIEW call_edges (
    -- One metric, caller and callee. Inlined functions count like any other, and idle samples are left out.
    layer, layer_id,
    metric, -- As in metrics.
    unit, -- Its unit.
    caller, -- The function that calls.
    callee, -- The function that it calls.
    total -- The weight of the stacks that hold that call, each once.
) AS
SELECT l.name, l.id, m.name, m.unit, caller.name, callee.name, edge.value
FROM layers l CROSS JOIN sample_metrics m ON m.layer_id = l.id
CROSS JOIN _function_totals t ON t.layer_id = l.id AND t.metric_id = m.id
CROSS JOIN _functions caller ON caller.layer_id = l.id AND caller.number = t.function
CROSS JOIN json_each(t.callees) edge
CROSS JOIN _functions callee ON callee.layer_id = l.id AND callee.number = CAST(edge.key AS INTEGER);
