-- {metric_weights(layer_id; metric; condition)}: part (the metric's id), stack_id and weight, for each metric that meets
-- the condition. `metric` is the alias by which the condition knows the row of sample_metrics.
SELECT {metric}.id AS part, n.stack_id,
    {sum(n.weight)} AS weight
FROM sample_metrics {metric} CROSS JOIN sample_weights n ON n.layer_id = {metric}.layer_id AND n.metric_id = {metric}.id
WHERE {metric}.layer_id = {layer_id} AND {condition}
GROUP BY {metric}.id, n.stack_id
