-- {shown_functions(layer; run; names)}: the functions in {shown_metrics}, as means over the layers.
SELECT f.name AS symbol, m.unit, sum(t.self / m.parts) AS self, sum(t.total / m.parts) AS total, avg(t.depth) AS depth, m.whole
FROM ({shown_metrics({layer}; {run}; {names})}) m
CROSS JOIN _function_totals t ON t.layer_id = m.layer_id AND t.metric_id = m.id
CROSS JOIN _functions f ON f.layer_id = t.layer_id AND f.number = t.function
GROUP BY f.name
