-- {run_spread(run)}: each figure of each rank of that run, beside the median rank's. A rank's figure is the mean of its
-- repeats; in a run of one rank, each layer stands for itself. An outlier is 5% from the median, and 7.5 times as far
-- as the median rank is, which for even noise is five standard deviations.
WITH members AS (
    SELECT id, iif(min(rank) OVER () < max(rank) OVER (), coalesce('rank ' || rank, name), name) AS member
    FROM layers WHERE run = {run}),
figures AS (
    SELECT member, name, unit, is_headline, count(*) AS layers, avg(value) AS value
    FROM (
        SELECT m.member, h.name, h.unit, 1 AS is_headline, h.value FROM members m CROSS JOIN headlines h ON h.layer_id = m.id
        UNION ALL
        SELECT m.member, kind, 'ns', 0,
            total(CASE kind WHEN 'GPU compute' THEN compute_ns WHEN 'GPU communication' THEN communication_ns ELSE idle_ns END)
        FROM members m CROSS JOIN gpu_summary g ON g.layer_id = m.id
        CROSS JOIN (SELECT 'GPU compute' AS kind UNION ALL SELECT 'GPU communication' UNION ALL SELECT 'GPU idle time')
        GROUP BY m.id, kind)
    WHERE value IS NOT NULL
    GROUP BY member, name, unit),
centred AS (
    SELECT member, name, unit, is_headline, layers, value, {median(value)} OVER (PARTITION BY name, unit) AS median
    FROM (SELECT *, {ranked(name, unit; value)} FROM figures))
SELECT member, name, unit, is_headline, layers, value, median,
    size > 2 AND distance > 0.05 * median AND distance > 7.5 * {median(distance)} OVER (PARTITION BY name, unit) AS is_outlier
FROM (SELECT *, abs(value - median) AS distance, {ranked(name, unit; abs(value - median))} FROM centred)
