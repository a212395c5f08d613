-- The sections of `tsdb report`, in the order of these files. src/analysis/report.h explains the headers.

-- section: findings
-- title: Findings
-- shown: sentences
-- top: 3
SELECT * FROM ({findings(SELECT * FROM _remedies WHERE layer = :layer AND coalesce(metric = :metric, is_default))})
WHERE place <= :top
ORDER BY place;

-- section: findings
-- title: Findings
-- scope: run
-- shown: sentences
-- top: 3
SELECT * FROM ({findings({run_remedies(:run; :metric)})})
WHERE place <= :top
ORDER BY place;

-- section: lead
-- title: How long it takes, and what bounds it
-- needs: path
-- shown: lead
SELECT NULL AS evidence,
    coalesce(steps, 'The capture takes ' || {duration_text(steady_ns)} || iif(has_warm_up, ' after its warm-up', ''))
    || coalesce(iif(has_phases, '. The steps are ', ', and is ') || iif(bound = 'mixed', 'bound by no one thing', bound), '')
    || iif(unrecorded_ns > steady_ns / 4 AND steps_timed IS NOT 1, printf(' in the %.0f%% of it that the capture explains', 100 - 100 * unrecorded_ns / steady_ns), '')
    || iif(category = 'compute' AND memory_share > 0.25,
        printf(', though %.0f%% of its GPU time is work that only memory limits.', 100 * memory_share), '.') AS message
FROM (
    SELECT total(iif(aside IS NULL, duration_ns, 0)) AS steady_ns, max(aside) IS NOT NULL AS has_warm_up,
        total(iif(aside IS NULL AND category = 'unrecorded', duration_ns, 0)) AS unrecorded_ns
    FROM path_totals WHERE layer_id = {layer_id(:layer)})
CROSS JOIN (
    SELECT group_concat(message, '. ') AS steps, count(phase) AS has_phases, sum(timed) AS steps_timed
    FROM (SELECT * FROM _step_kinds WHERE layer = :layer ORDER BY timed * step_ns DESC))
CROSS JOIN (SELECT total(gpu_ns * (precision = 'none' OR limited_by = 'memory')) / total(gpu_ns) AS memory_share FROM op_rates WHERE layer = :layer)
LEFT JOIN (SELECT bound, category FROM verdict WHERE layer = :layer AND place = 0);

-- section: execution
-- title: What the command takes
-- needs: recorded
-- scope: layer run
-- shown: lead
SELECT wall_ns, cpu_ns, peak_bytes, 'headlines' AS evidence,
    printf('The command takes %s, with %s of CPU time and %s of memory at its peak%s.%s', {duration_text(wall_ns)}, {duration_text(cpu_ns)},
        {amount_text(peak_bytes; 'bytes')}, iif(repeats > 1, printf(', on average over %d repeats', repeats), ''),
        iif(cpu_ns < wall_ns / 2, printf(' So it waits for at least %.0f%% of that time.', 100 - 100 * cpu_ns / wall_ns), '')) AS message
FROM (
    SELECT count(DISTINCT l.id) AS repeats, avg(h.value) FILTER (WHERE h.name = 'wall time') AS wall_ns,
        avg(h.value) FILTER (WHERE h.name = 'CPU time') AS cpu_ns, avg(h.value) FILTER (WHERE h.name = 'peak memory') AS peak_bytes
    FROM layers l CROSS JOIN headlines h ON h.layer_id = l.id
    WHERE (l.run = :summed OR l.name = :layer) AND {measured(l)} IS NOT NULL)
WHERE cpu_ns IS NOT NULL;

-- section: lead
-- title: Why there is no finding
-- needs: !path
-- shown: lead
SELECT NULL AS evidence,
    CASE
        WHEN stalls AND NOT events THEN 'There is nothing to change, since the log has no stalls.'
        WHEN NOT events THEN 'There is nothing to show, since the capture has no events that tsdb stores.'
        ELSE 'Nothing stands out as work to change; the tables show what the capture holds.'
    END || iif(EXISTS (SELECT 1 FROM import_notes n WHERE n.layer_id = has.layer_id), ' The import notes say what was skipped.', '') AS message
FROM layer_contents has
WHERE layer = :layer AND (events OR NOT recorded)
    AND NOT EXISTS (SELECT 1 FROM _remedies WHERE layer = :layer AND coalesce(metric = :metric, is_default) AND 100.0 * amount / whole >= 2);
