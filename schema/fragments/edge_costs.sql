-- {edge_costs(kind; condition)}: for comparisons, the rows of call_edges of layer ?1 and metric ?3 that meet the condition.
SELECT {kind},
    {stable_name(caller)} || ' > ' || {stable_name(callee)},
    unit, 0, total
FROM call_edges
WHERE layer_id = ?1 AND metric = ?3 AND {condition}
