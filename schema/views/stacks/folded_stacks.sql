CREATE VIEW folded_stacks (
    -- One distinct stack of samples or stall reports, as flame-graph tools read it.
    layer, layer_id,
    stack, -- Functions from the root, inlined ones too, joined by semicolons. One inside a name becomes a colon.
    weight, -- Samples, or ms for stalls.
    marked_stack, -- The same stack, with _[i] after each inlined function.
    idle_weight -- The part of the weight that is no work.
) AS
SELECT stack, {sum(weight)}, min(marked), {sum(idle_weight)}
FROM (
    SELECT replace(marked, '_[i]', '') AS stack, marked, weight, idle_weight
    FROM (
        SELECT weight, idle_weight, coalesce((
            SELECT group_concat(path, ';') FROM (
                SELECT coalesce((
                    SELECT group_concat(replace(symbol, ';', ':') || iif(is_outermost, ';', '_[i];'), '')
                        || replace(f.name, ';', ':') || '_[i]'
                    FROM (
                        SELECT c.symbol, c.depth = (
                            SELECT max(depth) FROM inlined_callers WHERE layer_id = f.layer_id AND frame_id = f.id) AS is_outermost
                        FROM inlined_callers c WHERE c.layer_id = f.layer_id AND c.frame_id = f.id ORDER BY c.depth DESC)),
                    replace(f.name, ';', ':')) AS path
                FROM stacks s CROSS JOIN json_each(s.frame_ids) item CROSS JOIN frames f ON f.id = item.value
                WHERE s.id = w.stack_id AND item.key >= s.opening
                ORDER BY item.key DESC)), '<no stack>') AS marked
        FROM _stack_weights w WHERE layer_id = :layer
        LIMIT -1))
GROUP BY stack;
