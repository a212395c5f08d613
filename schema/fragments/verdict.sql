-- {verdict(path)}: the findings on a SELECT of category, name and duration_ns, in the columns of the view verdict.
WITH path AS MATERIALIZED ({path}),
named AS (
    SELECT category, name, total(duration_ns) AS ns, 100 * total(duration_ns) / total(total(duration_ns)) OVER () AS percent,
        CASE category
            WHEN 'host' THEN 'CPU' WHEN 'memory' THEN 'memory-copy' WHEN 'launch_gap' THEN 'launch' ELSE category
        END || '-bound' AS bound,
        {category_text(category)} AS meaning,
        CASE category
            WHEN 'compute' THEN 'op_rates' WHEN 'communication' THEN 'collective_summary' WHEN 'memory' THEN 'copy_summary'
            WHEN 'launch_gap' THEN 'gpu_gaps' ELSE 'critical_path'
        END AS evidence
    FROM path WHERE category <> 'unrecorded'
    GROUP BY category, name HAVING ns > 0),
shares AS (
    SELECT category, bound, meaning, total(ns) AS ns, total(percent) AS percent, total(total(ns)) OVER () AS whole_ns,
        row_number() OVER most AS place, lead(bound) OVER most AS next_bound, lead(total(percent)) OVER most AS next_percent
    FROM named GROUP BY category
    WINDOW most AS (ORDER BY total(ns) DESC, category))
SELECT 0 AS place, iif(percent >= 60, bound, 'mixed') AS bound, category, NULL AS name, CAST(ns AS INTEGER) AS duration_ns, percent,
    'critical_path' AS evidence,
    iif(percent >= 60,
        printf('%s%s: %.1f%% of the %s critical path is %s.', upper(substr(bound, 1, 1)), substr(bound, 2), percent,
            {duration_text(whole_ns)}, meaning),
        printf('Mixed: partly %s (%.1f%% of the %s critical path), partly %s (%.1f%%).', bound, percent,
            {duration_text(whole_ns)}, next_bound, next_percent))
    || iif(100 * unrecorded_ns > whole_ns,
        printf(' That leaves out %s in which the GPU waited for something that the capture did not record.',
            {duration_text(unrecorded_ns)}), '') AS message
FROM (SELECT total(duration_ns) AS unrecorded_ns FROM path WHERE category = 'unrecorded') CROSS JOIN shares WHERE place = 1
UNION ALL
SELECT place, NULL, category, name, CAST(ns AS INTEGER), percent, evidence,
    printf('%d. %s: %s of %s, %.1f%% of the path.', place, {short_name(name)},
        {duration_text(ns)}, meaning, percent)
FROM (SELECT *, row_number() OVER (ORDER BY ns DESC, name, category) AS place FROM named)
WHERE place <= 3
