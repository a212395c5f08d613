CREATE VIEW step_times (
    -- The step time of a layer with profiler steps.
    layer, layer_id,
    count, -- How many steps it has.
    value -- The mean of step_summary.step_ns, in ns.
) AS
SELECT count(*), avg(step_ns) FROM step_summary WHERE layer_id = :layer GROUP BY layer_id;
