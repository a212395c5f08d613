-- contents: 'stacks', 'Which functions cost the most, alone and with their callees?', 1
CREATE VIEW symbol_summary (
    -- One metric and function, whatever its module or thread. Idle samples are left out.
    layer, layer_id,
    metric, -- As in metrics.
    unit, -- Its unit.
    symbol, -- The function, inlined or not, or <no stack>.
    self, -- The weight of the stacks whose leaf it is.
    total -- The weight of the stacks that hold it, each once.
) AS
SELECT l.name, l.id, m.name, m.unit, f.name, t.self, t.total
FROM layers l CROSS JOIN sample_metrics m ON m.layer_id = l.id
CROSS JOIN _function_totals t ON t.layer_id = l.id AND t.metric_id = m.id
CROSS JOIN _functions f ON f.layer_id = l.id AND f.number = t.function;
