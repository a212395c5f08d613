-- What layer ?1 has beyond intervals and launches: track, measure, start (in ticks if ?2), length, count and name.
SELECT s.track_id, 'samples', iif(?2, s.qpc, s.time_ns), 0, s.count,
    {leaf_name(s.stack_id)}
FROM samples s
WHERE s.layer_id = ?1
UNION ALL
SELECT (SELECT min(id) FROM tracks WHERE layer_id = ?1), 'busy', start_ns, duration_ns, 1, {encoder_name(stages)}
FROM stages WHERE layer_id = ?1
UNION ALL
SELECT track_id, 'stalled', start_ns, duration_ms * 1000000, 1, 'a stall'
FROM stalls WHERE layer_id = ?1
