CREATE VIEW stack_frames (
    -- One frame of one stack, without the stall detector's opening.
    layer, layer_id,
    stack_id, -- The stack.
    position, -- 0 for the innermost frame, rising towards the root.
    frame_id, -- The frame.
    name, -- Its symbol, or else its location.
    module, -- The binary's file name.
    address, -- In hexadecimal.
    file, -- Source file.
    line -- Source line.
) AS
SELECT l.name, l.id, s.id, item.key - s.opening, f.id, f.name, f.module, f.address, f.file, f.line
FROM layers l CROSS JOIN stacks s ON s.layer_id = l.id CROSS JOIN json_each(s.frame_ids) item
CROSS JOIN frames f ON f.id = item.value
WHERE item.key >= s.opening;

CREATE VIEW _stack_weights (
    -- One stored stack that was sampled or stalled in, its leaf, and what it weighs in samples or ms.
    layer, layer_id, stack_id, leaf, count, weight, idle_weight
) AS
SELECT l.name, l.id, {0},
    coalesce((SELECT f.name FROM stacks s JOIN frames f ON f.id = s.leaf_frame_id WHERE s.id = {0}), '<no stack>'),
    {1}, {2}, {3}
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(stack_id, sum(samples), sum(samples), sum(iif(t.tid IS 0, samples, 0)) * (l.format = 'etw')) AS fields
    FROM sample_totals s CROSS JOIN tracks t ON t.id = s.track_id WHERE s.layer_id = l.id GROUP BY stack_id
    UNION ALL
    SELECT json_array(stack_id, count(*), sum(weight_ms), 0) FROM stall_reports WHERE layer_id = l.id GROUP BY stack_id))) packed;

CREATE VIEW folded_stacks (
    -- One distinct stack of samples or stall reports, as flame-graph tools read it.
    layer, layer_id,
    stack, -- Functions from the root, inlined ones too, joined by semicolons. One inside a name becomes a colon.
    weight, -- Samples, or ms for stalls.
    marked_stack, -- The same stack, with _[i] after each inlined function.
    idle_weight -- The part of the weight that is samples of Windows' idle thread.
) AS
SELECT layer, layer_id, replace(marked, '_[i]', '') AS stack, sum(weight), min(marked), sum(idle_weight)
FROM (
    SELECT layer, layer_id, weight, idle_weight, coalesce((
        SELECT group_concat(path, ';') FROM (
            SELECT coalesce((
                SELECT group_concat(replace(symbol, ';', ':') || iif(is_outermost, ';', '_[i];'), '')
                    || replace(f.name, ';', ':') || '_[i]'
                FROM (
                    SELECT symbol, depth = (
                        SELECT max(depth) FROM inlined_callers WHERE layer_id = f.layer_id AND frame_id = f.id) AS is_outermost
                    FROM inlined_callers WHERE layer_id = f.layer_id AND frame_id = f.id ORDER BY depth DESC)),
                replace(f.name, ';', ':')) AS path
            FROM stacks s CROSS JOIN json_each(s.frame_ids) item CROSS JOIN frames f ON f.id = item.value
            WHERE s.id = w.stack_id AND item.key >= s.opening
            ORDER BY item.key DESC)), '<no stack>') AS marked
    FROM _stack_weights w)
GROUP BY layer_id, layer, stack;

CREATE VIEW thread_symbols (
    -- One thread and a function that samples found it in.
    layer, layer_id,
    pid, -- Process id.
    tid, -- Thread id.
    symbol, -- The innermost frame's name.
    samples -- How many samples.
) AS
SELECT l.name, l.id, t.pid, t.tid, coalesce(f.name, '<no stack>') AS leaf, sum(n.samples)
FROM layers l CROSS JOIN sample_totals n ON n.layer_id = l.id CROSS JOIN tracks t ON t.id = n.track_id
CROSS JOIN stacks s ON s.id = n.stack_id LEFT JOIN frames f ON f.id = s.leaf_frame_id
GROUP BY l.id, l.name, t.pid, t.tid, leaf;

CREATE VIEW thread_processors (
    -- One thread and a CPU that samples found it on.
    layer, layer_id,
    pid, -- Process id.
    tid, -- Thread id.
    processor, -- The CPU; NULL if the samples do not say.
    samples -- How many samples.
) AS
SELECT l.name, l.id, t.pid, t.tid, n.processor, sum(n.samples)
FROM layers l CROSS JOIN sample_totals n ON n.layer_id = l.id CROSS JOIN tracks t ON t.id = n.track_id
GROUP BY l.id, l.name, t.pid, t.tid, n.processor;
