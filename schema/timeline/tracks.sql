-- The tracks of layer ?1 that show work, of process ?2 unless that is NULL, the most active first.
SELECT id, kind,
    coalesce(nullif(trim(name), ''), iif(typeof(tid) = 'text', '', iif(kind = 'thread', 'thread ', 'stream ')) || tid, kind)
        || coalesce(' (' || nullif(gpu_state, 'Active') || ')', '')
        || coalesce(' · ' || coalesce(nullif(process_name, ''), 'pid ' || pid), '') AS label,
    unit, total, count(*) OVER () AS of_tracks
FROM (
    SELECT track_id, 'ns' AS unit, covered_ns AS total FROM covered_time WHERE layer_id = ?1
    UNION ALL
    SELECT track_id, 'samples', sum(samples) FROM sample_totals WHERE layer_id = ?1 GROUP BY track_id
    UNION ALL
    SELECT track_id, 'stalled ns', total(duration_ms) * 1e6
    FROM stalls WHERE layer_id = ?1 AND start_ns IS NOT NULL GROUP BY track_id)
CROSS JOIN tracks ON id = track_id
WHERE (?2 IS NULL OR pid = ?2) AND pid IS NOT 'Spans'
    AND NOT (tid IS 0 AND (SELECT format FROM layers WHERE id = ?1) = 'etw')
ORDER BY kind = 'gpu' DESC, kind = 'thread' DESC, total DESC, id
