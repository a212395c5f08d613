-- {metric_weights(layer_id; condition)}: part (the metric's id), stack_id and weight, where the metric m meets the condition.
SELECT m.id AS part, n.stack_id,
    {sum(n.weight)} AS weight
FROM sample_metrics m CROSS JOIN sample_weights n ON n.layer_id = m.layer_id AND n.metric_id = m.id
WHERE m.layer_id = {layer_id} AND {condition}
GROUP BY m.id, n.stack_id
