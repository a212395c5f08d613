
-- section: verdict
-- title: Verdict
-- needs: path
-- shown: sentences
SELECT place, bound, category, name, duration_ns, percent, evidence, message
FROM verdict
WHERE layer = :layer
ORDER BY place;

-- section: verdict
-- title: Verdict
-- needs: path
-- scope: run
-- shown: sentences
{verdict(SELECT category, name, 1.0 * duration_ns / (SELECT count(*) FROM layers WHERE run = :run) AS duration_ns
    FROM path_totals WHERE layer_id IN (SELECT id FROM layers WHERE run = :run) AND aside IS NULL)}
ORDER BY place;

-- section: step_time
-- title: Step time
-- needs: steps
-- shown: sentences
SELECT steps, step_ns, 'step_summary' AS evidence,
    CASE
        WHEN phase IS NOT NULL THEN printf('%s%s%s: %s a step%s.', upper(substr(phase, 1, 1)), substr(phase, 2),
            coalesce(', batch ' || least_batch || iif(most_batch > least_batch, ' to ' || most_batch, ''), ''),
            {duration_text(step_ns)}, iif(timed > 1, printf(', on average over %d', timed), ''))
        ELSE printf('%s%s takes %s%s.', iif(steps = 1, 'The one step', 'A step'), 
            iif(name = 'ProfilerStep', '', printf(iif(steps = 1, ' (%s)', ' (from one %s to the next)'), name)),
            {duration_text(step_ns)},
            CASE steps WHEN 1 THEN '' ELSE printf(', on average over the last %d of %d', timed, steps) END)
    END AS message
FROM (
    SELECT phase, min(name) AS name, count(*) AS steps, count(step_ns) AS timed, avg(step_ns) AS step_ns,
        min(iif(step_ns, batch, NULL)) AS least_batch, max(iif(step_ns, batch, NULL)) AS most_batch
    FROM (
        -- A server's first step is often its only prefill.
        SELECT phase, name, batch,
            iif(is_warm_up, NULL, coalesce(step_ns, iif(count(*) OVER (PARTITION BY phase) = 1, done_ns - start_ns, NULL))) AS step_ns
        FROM step_summary WHERE layer = :layer)
    GROUP BY phase)
WHERE step_ns IS NOT NULL
ORDER BY timed * step_ns DESC;

-- section: warm_up
-- title: Warm-up
-- needs: path
-- shown: sentences
SELECT whole_ns AS duration_ns, name, 'critical_path' AS evidence,
    printf('Warm-up took %s, and is left out; %.0f%% of it is %s.', {duration_text(whole_ns)}, 100 * ns / whole_ns,
        iif(category = 'unrecorded', 'unrecorded', iif(length(name) > 48, substr(name, 1, 45) || '...', name))) AS message
FROM (
    SELECT category, name, total(duration_ns) AS ns, total(total(duration_ns)) OVER () AS whole_ns
    FROM path_totals WHERE layer_id = {layer_id(:layer)} AND aside = 'warm-up'
    GROUP BY category, name ORDER BY ns DESC, name LIMIT 1)
WHERE whole_ns > 2 * :one_percent_ns;

-- section: missing_ranks
-- title: Missing ranks
-- needs: launches other_ranks
-- scope: layer run
-- shown: sentences
SELECT ranks_present, world_size, 'rank_summary' AS evidence,
    printf('Only %d of %d ranks are present, so the slowest may be missing.', ranks_present, world_size) AS message
FROM rank_counts
WHERE layer = :layer AND ranks_present < world_size;
