
-- section: verdict
-- title: Verdict
-- needs: path
-- shown: sentences
SELECT place, bound, category, name, duration_ns, percent, evidence, message
FROM verdict
WHERE layer = :layer AND (place = 0 OR NOT :is_opening)
ORDER BY place;

-- section: verdict
-- title: Verdict
-- needs: path
-- scope: run
-- shown: sentences
SELECT * FROM ({verdict(SELECT category, name, 1.0 * duration_ns / (SELECT count(*) FROM layers WHERE run = :run) AS duration_ns
    FROM path_totals WHERE layer_id IN (SELECT id FROM layers WHERE run = :run) AND aside IS NULL)})
WHERE place = 0 OR NOT :is_opening
ORDER BY place;

-- section: step_time
-- title: Step time
-- needs: steps
-- shown: sentences
SELECT steps, step_ns, 'step_summary' AS evidence,
    printf('%s%s.', message, iif(timed > 1 OR phase IS NULL AND steps > 1, printf(', on average over %d of %d', timed, steps), '')) AS message
FROM _step_kinds
WHERE layer = :layer AND NOT :is_opening
ORDER BY timed * step_ns DESC;

-- section: warm_up
-- title: Warm-up
-- needs: path
-- shown: sentences
SELECT whole_ns AS duration_ns, name, 'critical_path' AS evidence,
    printf('Warm-up took %s, and is left out; %.0f%% of it is %s.', {duration_text(whole_ns)}, 100 * ns / whole_ns,
        iif(category = 'unrecorded', 'unrecorded', {short_name(name)})) AS message
FROM (
    SELECT category, name, total(duration_ns) AS ns, total(total(duration_ns)) OVER () AS whole_ns
    FROM path_totals WHERE layer_id = {layer_id(:layer)} AND aside = 'warm-up'
    GROUP BY category, name ORDER BY ns DESC, name LIMIT 1)
WHERE whole_ns > 2 * :one_percent_ns;

-- section: memory_peak
-- title: What holds the memory
-- needs: trace
-- shown: sentences
SELECT device_type, device, peak AS peak_bytes, 'memory_holders' AS evidence,
    printf('Memory on %s peaks at %s%s.%s', device_type || iif(device >= 0, ':' || device, ''), {amount_text(peak; 'bytes')},
        coalesce(', of which ' || min(iif(by_size = 1, printf('%.0f%% is %s', 100 * bytes / peak, holder), NULL)), ''),
        coalesce(min(iif(by_growth = 1 AND growth > peak / 1000, printf(' What is %s grows by %s a step.', holder, {amount_text(growth; 'bytes')}), NULL)), ''))
        AS message
FROM (
    SELECT *, total(bytes) OVER own AS peak, row_number() OVER (own ORDER BY bytes DESC, holder) AS by_size,
        row_number() OVER (own ORDER BY growth DESC, holder) AS by_growth
    FROM (
        SELECT device_type, device, bytes, growth_per_step_bytes AS growth,
            iif(allocations IS NULL, 'from before the capture', 'from ' || coalesce(op_name, 'no op') || coalesce(' at ' || {short_name(frame)}, '')) AS holder
        FROM memory_holders WHERE layer = :layer)
    WINDOW own AS (PARTITION BY device_type, device))
WHERE peak >= 1e6
GROUP BY device_type, device
ORDER BY peak DESC LIMIT 2;

-- section: missing_ranks
-- title: Missing ranks
-- needs: launches other_ranks
-- scope: layer run
-- shown: sentences
SELECT ranks_present, world_size, 'rank_summary' AS evidence,
    printf('Only %d of %d ranks are present, so the slowest may be missing.', ranks_present, world_size) AS message
FROM rank_counts
WHERE layer = :layer AND ranks_present < world_size;
