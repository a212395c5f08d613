-- {function_totals(weights)}: part, name, self, total and mean depth of each function on the stacks of a SELECT of part,
-- stack_id and weight: symbol_summary for a few samples. A stack counts once for each name.
SELECT part, name,
    {sum(is_leaf * weight)} AS self,
    {sum(weight)} AS total,
    total(1.0 * weight * depth) / total(weight) AS depth
FROM (
    SELECT part, weight, max(is_leaf) AS is_leaf, min(depth) AS depth, function AS name
    FROM (
        WITH _weights AS MATERIALIZED ({weights})
        SELECT w.part, w.stack_id, w.weight, coalesce(f.name, '<no stack>') AS function,
            coalesce(item.key = s.opening, 1) AS is_leaf, json_array_length(s.frame_ids) - coalesce(item.key, 0) AS depth
        FROM _weights w CROSS JOIN stacks s ON s.id = w.stack_id
        LEFT JOIN json_each(s.frame_ids) item ON item.key >= s.opening LEFT JOIN frames f ON f.id = item.value
        UNION ALL
        SELECT w.part, w.stack_id, w.weight, c.symbol, 0, json_array_length(s.frame_ids) - item.key - c.depth / 1000.0
        FROM _weights w CROSS JOIN stacks s ON s.id = w.stack_id AND EXISTS (SELECT 1 FROM inlined_callers WHERE layer_id = s.layer_id)
        CROSS JOIN json_each(s.frame_ids) item ON item.key >= s.opening CROSS JOIN frames f ON f.id = item.value
        CROSS JOIN inlined_callers c ON c.layer_id = s.layer_id AND c.frame_id = f.id)
    GROUP BY part, stack_id, name)
GROUP BY part, name
