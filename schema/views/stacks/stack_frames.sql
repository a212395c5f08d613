-- contents: 'stacks', 'Which frames make up a stack?', 0
CREATE VIEW stack_frames (
    -- One function of one stack, inlined or not, without the stall detector's own frames.
    layer, layer_id,
    stack_id, -- The stack.
    position, -- 0 for the innermost function, rising towards the root. Each is called by the next.
    frame_id, -- The frame, which the functions that were inlined into each other share.
    name, -- Its symbol, or else its location.
    module, -- The binary's file name.
    address, -- In hexadecimal.
    file, -- Source file.
    line -- Source line.
) AS
SELECT l.name, l.id, s.id, item.key, f.id, coalesce(c.symbol, f.name), f.module, f.address,
    iif(c.id IS NULL, f.file, c.file), iif(c.id IS NULL, f.line, c.line)
FROM layers l CROSS JOIN stacks s ON s.layer_id = l.id
-- Each frame's id, and after it the negated ids of its inlined callers.
CROSS JOIN json_each(iif(s.opening OR EXISTS (SELECT 1 FROM inlined_callers WHERE layer_id = l.id), (
    SELECT '[' || group_concat(frame.value || coalesce((
        SELECT group_concat(',-' || id, '')
        FROM (SELECT id FROM inlined_callers WHERE layer_id = l.id AND frame_id = frame.value ORDER BY depth)), '')) || ']'
    FROM json_each(s.frame_ids) frame WHERE frame.key >= s.opening), s.frame_ids)) item
LEFT JOIN inlined_callers c ON c.id = -item.value
CROSS JOIN frames f ON f.id = coalesce(c.frame_id, item.value);
