-- The samples of layer ?1: track, time (in ticks if ?2), count and innermost function.
SELECT track_id, iif(?2, qpc, time_ns), count,
    coalesce((SELECT f.name FROM stacks s JOIN frames f ON f.id = leaf_frame_id WHERE s.id = stack_id), '<no stack>')
FROM samples
WHERE layer_id = ?1
