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
SELECT l.name, l.id, m.name, m.unit, t.module, t.self, t.total
FROM layers l CROSS JOIN sample_metrics m ON m.layer_id = l.id
CROSS JOIN _module_totals t ON t.layer_id = l.id AND t.metric_id = m.id;
