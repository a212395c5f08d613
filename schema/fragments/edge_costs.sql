-- {edge_costs(kind; layer_id; metric; condition)}: for comparisons, the rows of call_edges that meet the condition.
SELECT {kind},
    {stable_name(caller)} || ' > ' || {stable_name(callee)},
    unit, 0, total
FROM call_edges
WHERE layer_id = {layer_id} AND metric = {metric} AND {condition}
