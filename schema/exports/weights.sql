-- The weight of each stack of layer ?1 in each metric; or, with the stack's text, only in the metric named ?2.
SELECT iif(?2 IS NULL, NULL, replace({stack_text(w.stack_id)}, '_[i]', '')), {sum(w.weight)}, w.stack_id, w.metric_id
FROM sample_metrics m CROSS JOIN sample_weights w ON w.layer_id = m.layer_id AND w.metric_id = m.id
WHERE m.layer_id = ?1 AND coalesce(m.name = ?2, true)
GROUP BY w.stack_id, w.metric_id
ORDER BY w.stack_id
