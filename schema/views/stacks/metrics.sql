-- contents: 'stacks', 'What do a layer''s samples measure?', 0
CREATE VIEW metrics (
    -- One quantity that a layer's samples measure, such as time or allocated bytes. Idle samples are left out.
    layer, layer_id,
    metric, -- Its name, such as samples, time, cycles or stalled.
    unit, -- Such as ns, bytes, samples or count.
    total, -- The weights of all stacks summed, in that unit.
    is_default -- 1 for the one that reports and comparisons use unless told otherwise.
) AS
SELECT l.name, l.id, m.name, m.unit,
    (SELECT {sum(w.weight)}
     FROM sample_weights w WHERE w.layer_id = m.layer_id AND w.metric_id = m.id),
    m.is_default
FROM layers l CROSS JOIN sample_metrics m ON m.layer_id = l.id;
