-- The steps of layer ?1 in the process of the track ?2, in order.
SELECT i.start_ns, i.start_ns + i.duration_ns
FROM _step_spans s CROSS JOIN intervals i ON i.id = s.interval_id CROSS JOIN tracks t ON t.id = i.track_id
WHERE s.layer_id = ?1 AND t.pid IS (SELECT pid FROM tracks WHERE id = ?2)
ORDER BY i.start_ns, i.id
