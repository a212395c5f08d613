-- {hot_path(layer_id; metric)}: the columns of the view hot_path, in the metric with that name, or for NULL the default.
SELECT h.depth, replace(f.name, ';', ':') AS symbol, m.unit, h.total, 100.0 * h.total / m.whole AS percent
FROM (
    SELECT m.id, m.unit, {whole_weight(m)} AS whole
    FROM sample_metrics m WHERE m.layer_id = {layer_id} AND {is_chosen(m; {metric})} LIMIT 1) m
CROSS JOIN _hot_paths h ON h.layer_id = {layer_id} AND h.metric_id = m.id
CROSS JOIN _functions f ON f.layer_id = h.layer_id AND f.number = h.function
