-- contents: 'stacks', 'Which executables and libraries take the time?', 0
CREATE VIEW binary_summary (
    -- One metric and module: an executable or a library.
    layer, layer_id,
    metric, -- As in metrics.
    unit, -- Its unit.
    module, -- The binary's file name; NULL for frames that name none.
    self, -- The weight of the stacks whose leaf is in it.
    total -- The weight of the stacks that pass through it, each once.
) AS
SELECT metric.name, metric.unit, weighed.name, weighed.self, weighed.total
FROM (
    {function_totals({metric_weights(:layer; m; true)}; frame; frame.module)}) weighed
CROSS JOIN sample_metrics metric ON metric.id = weighed.part;
