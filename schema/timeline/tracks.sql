-- The tracks of layer ?1 that show work, of process ?2 unless that is NULL, the most active first.
SELECT t.id, t.kind,
    coalesce(nullif(trim(t.name), ''), iif(typeof(t.tid) = 'text', '', iif(t.kind = 'thread', 'thread ', 'stream ')) || t.tid, t.kind)
        || coalesce(' (' || nullif(t.gpu_state, 'Active') || ')', '')
        || coalesce(' · ' || coalesce(nullif(t.process_name, ''), 'pid ' || t.pid), '') AS label,
    activity.unit, activity.total, count(*) OVER () AS of_tracks
FROM (
    SELECT track_id, 'ns' AS unit, covered_ns AS total FROM covered_time WHERE layer_id = ?1
    UNION ALL
    SELECT track_id, 'samples', {sum(samples)} FROM sample_totals WHERE layer_id = ?1 GROUP BY track_id
    UNION ALL
    SELECT track_id, 'stalled ns', total(duration_ms) * 1e6
    FROM stalls WHERE layer_id = ?1 AND start_ns IS NOT NULL GROUP BY track_id) activity
CROSS JOIN tracks t ON t.id = activity.track_id
WHERE (?2 IS NULL OR t.pid = ?2) AND NOT t.is_idle
ORDER BY t.kind = 'gpu' DESC, t.kind = 'thread' DESC, activity.total DESC, t.id
