-- What ran in hangs and slow frames. A frame would have taken its usual time anyway.
SELECT iif(kind = 'hang', 'hang', 'slow_frame'), coalesce(culprit, min(name)), NULL, total(late_ns), 'ns', total(total(late_ns)) OVER (), NULL, NULL, 1, NULL,
    printf('%s %s%s, by $3 ($4 of the delay)', iif(culprit IS NULL, 'Something', '$1'),
        iif(kind = 'hang', printf('holds a thread up %d time', count(*)), printf('delays %d frame', count(*))), iif(count(*) > 1, 's', '')),
    CASE
        WHEN culprit IS NOT NULL THEN 'Move it to another thread, do it ahead of time, or spread it out.'
        WHEN max(samples) THEN 'No one function stands out: look at the longest alone, with --from and --to.'
        ELSE 'No samples show what ran: import a time profile of the same recording, with its waiting threads.'
    END, 'slow_moments'
FROM (
    SELECT kind, name, moment.samples, coalesce(owner, hot_function) AS culprit, coalesce(late_ns, duration_ns) AS late_ns
    FROM layer_contents has CROSS JOIN slow_moments moment ON moment.layer_id = has.layer_id
    WHERE has.layer_id = :layer AND has.moments)
GROUP BY kind = 'hang', culprit
