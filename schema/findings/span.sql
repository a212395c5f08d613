-- The largest spans by self time. Async spans are waits, not work; nor is a lane's state that lasts throughout.
SELECT 'span', name, NULL, min(ns, length_ns), 'ns', max(length_ns, whole_ns * min(1, length_ns / ns)), NULL, NULL, 1, NULL,
    printf('$1 takes $3 by itself ($4 of %s), in %,d span%s', iif(whole_ns > length_ns, 'all spans'' time', 'the capture'), count, iif(count > 1, 's', '')),
    'Make it cheaper or rarer, or put spans inside it to see what it does.', 'costs'
FROM (
    SELECT n.name, sum(n.count) AS count, total(n.self_ns - n.idle_ns - n.async_ns) AS ns,
        total(total(n.self_ns - n.idle_ns - n.async_ns)) OVER () AS whole_ns, l.end_ns - l.start_ns AS length_ns, NOT instr(l.traits, 'trace') AS is_lane
    FROM source CROSS JOIN layers l ON source.kind = 'spans' AND l.id = :layer CROSS JOIN name_totals n ON n.layer_id = l.id
    GROUP BY n.name)
WHERE ns > 0 AND NOT (is_lane AND whole_ns > 0.9 * length_ns)
