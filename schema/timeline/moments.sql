-- The stretches of layer ?1 that are most worth a look: the longest gaps, slow moments and stalls.
-- A gap also has the launches before and after it.
SELECT * FROM (
    SELECT start_ns, duration_ns, printf('GPU %s idle%s', device, coalesce(', CPU in ' || host_op, '')) AS label,
        (SELECT kernel_name FROM launches WHERE id = gap.before_launch_id), (SELECT kernel_name FROM launches WHERE id = gap.after_launch_id)
    FROM (SELECT * FROM gpu_gaps WHERE layer_id = ?1 ORDER BY duration_ns DESC, start_ns LIMIT 8) gap)
UNION ALL
SELECT * FROM (
    SELECT start_ns, duration_ns, iif(kind = 'frame', 'slow frame', kind) || coalesce(' (' || name || ')', ''), NULL, NULL
    FROM _moments WHERE layer_id = ?1 AND start_ns IS NOT NULL
    ORDER BY duration_ns DESC, start_ns LIMIT 8)
UNION ALL
SELECT * FROM (
    SELECT start_ns, duration_ms * 1000000, 'stall on shard ' || coalesce(shard, '?'), NULL, NULL
    FROM stalls WHERE layer_id = ?1 AND start_ns IS NOT NULL ORDER BY duration_ms DESC, id LIMIT 8)
