-- {whole_weight(metric)}: the denominator of percentages, for that row of sample_metrics. As in pprof, it is the total
-- of the base if a profile of differences marks one, and else the sum of the stacks' absolute weights.
coalesce({metric}.base_total, (
    SELECT total(abs(weight)) FROM (
        SELECT total(weight) AS weight FROM sample_weights
        WHERE layer_id = {metric}.layer_id AND metric_id = {metric}.id GROUP BY stack_id)))
