-- contents: 'gpu', 'How long does a step take, on average?', 0
CREATE VIEW step_times (
    -- The step time of a layer with steps.
    layer, layer_id,
    count, -- How many steps it has.
    value, -- The mean of step_summary.step_ns but for warm-up, in ns.
    median -- Its median, in ns.
) AS
SELECT count(*), avg(step_ns),
    {median(step_ns)}
FROM (
    SELECT step_ns,
        {ranked(step_ns IS NULL; step_ns)}
    FROM (SELECT iif(is_warm_up, NULL, step_ns) AS step_ns FROM step_summary WHERE layer_id = :layer))
GROUP BY true;
