-- contents: 'frames', 'How long did each frame take?', 0
-- summaries: have no rows
CREATE VIEW frame_intervals (
    -- The time between two frames of one kind in a row, inside the window and with no reset between them.
    layer, layer_id,
    pid, -- Process id.
    kind, -- The kind of frame.
    qpc, -- The later frame, in clock ticks.
    time_ns, -- The later frame, in ns; NULL with no frequency.
    duration_ms -- The time since the earlier one, in ms; NULL with no frequency.
) AS
SELECT * FROM _frame_intervals;
