-- contents: 'stacks', 'Which lines of a function cost the most?', 0
CREATE VIEW line_summary (
    -- One metric, function, file and line in which stacks end. Idle samples are left out.
    layer, layer_id,
    metric, -- As in metrics.
    unit, -- Its unit.
    symbol, -- As in symbol_summary.
    file, -- Source file; NULL if the capture does not say.
    line, -- Source line, likewise.
    self -- The weight of the stacks whose leaf is there.
) AS
SELECT m.name, m.unit, coalesce(f.name, '<no stack>'), f.file, f.line, {sum(leaves.weight)}
FROM (
    SELECT w.metric_id, s.leaf_frame_id, {sum(w.weight)} AS weight
    FROM sample_weights w CROSS JOIN stacks s ON s.id = w.stack_id
    WHERE w.layer_id = :layer GROUP BY w.metric_id, s.leaf_frame_id) leaves
CROSS JOIN sample_metrics m ON m.id = leaves.metric_id
LEFT JOIN frames f ON f.id = leaves.leaf_frame_id
GROUP BY m.id, f.name, f.file, f.line;
