-- contents: 'stacks', 'What are the stacks, as flame-graph tools read them?', 0
CREATE VIEW folded_stacks (
    -- One distinct stack of samples or stall reports, as flame-graph tools read it.
    layer, layer_id,
    stack, -- Functions from the root, inlined ones too, joined by semicolons. One inside a name becomes a colon.
    weight, -- Samples, or ms for stalls.
    marked_stack, -- The same stack, with _[i] after each inlined function.
    idle_weight -- The part of the weight that is idle or blocked.
) AS
SELECT stack, {sum(weight)}, min(marked), {sum(idle_weight)}
FROM (
    SELECT replace(marked, '_[i]', '') AS stack, marked, weight, idle_weight
    FROM (
        SELECT weight, idle_weight,
            {stack_text(w.stack_id)} AS marked

        FROM _stack_weights w WHERE layer_id = :layer
        LIMIT -1))
GROUP BY stack;
