-- The samples of layer ?1: track, time (in ticks if ?2), count and innermost function.
SELECT s.track_id, iif(?2, s.qpc, s.time_ns), s.count,
    {leaf_name(s.stack_id)}
FROM samples s
WHERE s.layer_id = ?1
