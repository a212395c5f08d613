-- contents: 'comparing', 'How did a figure go from run to run?', 0
CREATE VIEW run_costs (
    -- One headline or cost of a layer, with its run, for history in SQL.
    layer, layer_id,
    run, -- The run.
    repeat, -- The repeat.
    rank, -- The rank.
    kind, -- headline, or as in costs.
    name, -- As in headlines or costs.
    unit, -- ns or samples.
    count, -- As in headlines or costs.
    value -- The headline's value, or the cost's total less its idle part.
) AS
SELECT l.name, l.id, l.run, l.repeat, l.rank, 'headline', h.name, h.unit, h.count, h.value
FROM layers l CROSS JOIN headlines h ON h.layer_id = l.id
UNION ALL
SELECT l.name, l.id, l.run, l.repeat, l.rank, c.kind, c.name, c.unit, c.count, c.total - c.idle_total
FROM layers l CROSS JOIN costs c ON c.layer_id = l.id;
