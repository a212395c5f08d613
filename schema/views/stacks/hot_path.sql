-- contents: 'stacks', 'Which chain of calls costs the most?', 0
CREATE VIEW hot_path (
    -- One function on the way from the heaviest root to its heaviest callee, and so on, in the default metric.
    -- It ends where less than a tenth of the weight is left, or 256 deep.
    layer, layer_id,
    depth, -- 0 for the root.
    symbol, -- The function.
    unit, -- The metric's unit.
    total, -- The weight of the stacks that start with the path so far.
    percent -- That as a share of all work.
) AS
SELECT * FROM (
    {hot_path(:layer; NULL)});
