-- contents: 'stacks', 'Which frames make up a stack?', 0
CREATE VIEW stack_frames (
    -- One frame of one stack, without the stall detector's own frames.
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
