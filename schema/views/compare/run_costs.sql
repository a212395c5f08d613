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
    value -- The headline's value, or the cost's total less what is no work.
) AS
SELECT l.run, l.repeat, l.rank, own.kind, own.name, own.unit, own.count, own.value
FROM layers l CROSS JOIN (
    SELECT 'headline' AS kind, name, unit, count, value FROM headlines WHERE layer_id = :layer
    UNION ALL
    SELECT kind, name, unit, count, total - idle_total FROM costs WHERE layer_id = :layer) own
WHERE l.id = :layer;
