-- {run_remedies(run; metric)}: the rows of _remedies for that run: their mean over its layers that have any of that sort.
SELECT rule, subject, detail, amount, unit, whole, per, next_limit, claim, evidence,
    coalesce(iif(rule = 'communication', (
        SELECT printf('Speed up rank %s, which the others wait for.', rank) FROM ({run_stragglers({run})}) WHERE place = 1 AND awaited > 0), NULL),
        advice) AS advice
FROM (
    SELECT rule, subject, detail, total(amount) / layers AS amount, unit, avg(whole) AS whole, per, next_limit, claim, evidence, advice, max(amount)
    FROM (
        SELECT *, max(nth) OVER (PARTITION BY unit, per, metric) AS layers
        FROM (
            SELECT *, dense_rank() OVER (PARTITION BY unit, per, metric ORDER BY layer_id) AS nth
            FROM _remedies WHERE layer_id IN (SELECT id FROM layers WHERE run = {run}) AND coalesce(metric = {metric}, is_default)))
    GROUP BY rule, iif(rule IN ('communication', 'sync', 'fusion'), NULL, subject), unit, per, metric)
