-- {cost_diff(costs)}: the columns of layer_diff, for a SELECT of kind, name, unit, count, total and is_new.
SELECT kind, name, unit, base_count, new_count, base_total, new_total, new_total - base_total, 1.0 * new_total / base_total, presence
FROM (
    SELECT kind, name, unit,
        sum(count * NOT is_new) AS base_count, sum(count * is_new) AS new_count,
        sum(total * NOT is_new) AS base_total, sum(total * is_new) AS new_total,
        CASE WHEN min(is_new) THEN 'added' WHEN max(is_new) THEN 'both' ELSE 'removed' END AS presence
    FROM (
        {costs})
    GROUP BY kind, name)
