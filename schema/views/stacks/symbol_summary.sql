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
SELECT metric.name, metric.unit, weighed.name, weighed.self, weighed.total
FROM (
    {function_totals({metric_weights(:layer; m; true)}; frame; frame.function)}) weighed
CROSS JOIN sample_metrics metric ON metric.id = weighed.part;
