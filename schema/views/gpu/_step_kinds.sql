CREATE VIEW _step_kinds (
    -- How long a step takes, in each of a server's phases or else in all. The message has no full stop.
    layer, layer_id, phase, steps, timed, step_ns, message
) AS
SELECT phase, steps, timed, step_ns,
    iif(phase IS NULL,
        printf('%s%s takes %s', iif(steps = 1, 'The one step', 'A step'),
            iif(name = 'ProfilerStep', '', printf(iif(steps = 1, ' (%s)', ' (from one %s to the next)'), name)), {duration_text(step_ns)}),
        printf('%s%s%s: %s a step', upper(substr(phase, 1, 1)), substr(phase, 2),
            coalesce(', batch ' || least_batch || iif(most_batch > least_batch, ' to ' || most_batch, ''), ''), {duration_text(step_ns)}))
FROM (
    SELECT phase, min(name) AS name, count(*) AS steps, count(step_ns) AS timed, avg(step_ns) AS step_ns,
        min(iif(step_ns, batch, NULL)) AS least_batch, max(iif(step_ns, batch, NULL)) AS most_batch
    FROM (
        -- A server's first step is often its only prefill.
        SELECT phase, name, batch,
            iif(is_warm_up, NULL, coalesce(step_ns, iif(count(*) OVER (PARTITION BY phase) = 1, done_ns - start_ns, NULL))) AS step_ns
        FROM step_summary WHERE layer_id = :layer)
    GROUP BY phase)
WHERE step_ns IS NOT NULL;
