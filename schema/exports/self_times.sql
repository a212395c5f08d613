-- The intervals of layer ?1, parents first, with their self time on threads. ?2 says to leave out what is no work.
SELECT s.id, s.parent_id, s.name, iif(t.kind = 'thread' AND NOT (?2 AND t.is_idle), s.self_ns, 0), s.track_id, s.start_ns
FROM _intervals s CROSS JOIN tracks t ON t.id = s.track_id
WHERE s.layer_id = ?1
ORDER BY s.track_id, s.id
