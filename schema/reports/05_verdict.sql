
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
    FROM critical_path WHERE layer_id IN (SELECT id FROM layers WHERE run = :run))}
ORDER BY place;

-- section: step_time
-- title: Step time
-- needs: steps
-- shown: sentences
SELECT count AS steps, value AS step_ns, 'step_summary' AS evidence,
    printf('%s takes %s%s.', iif(count = 1, 'The one step', 'A step'), {duration_text(value)},
        iif(count = 1, '', printf(', on average over the last %d of %d', count - 1, count))) AS message
FROM step_times
WHERE layer = :layer AND value IS NOT NULL;

-- section: missing_ranks
-- title: Missing ranks
-- needs: launches other_ranks
-- scope: layer run
-- shown: sentences
SELECT ranks_present, world_size, 'rank_summary' AS evidence,
    printf('Only %d of %d ranks are present, so the slowest may be missing.', ranks_present, world_size) AS message
FROM rank_counts
WHERE layer = :layer AND ranks_present < world_size;
