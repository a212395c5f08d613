-- The lanes of layer ?1: its critical path, its devices, and then its tracks that show work, the most active first.
WITH devices AS (
    SELECT t.id, (SELECT k.device FROM launches k WHERE k.layer_id = ?1 AND k.track_id = t.id) AS device, t.pid
    FROM tracks t WHERE t.layer_id = ?1 AND t.kind = 'gpu'),
of_tracks AS (
    SELECT t.id, t.kind, t.pid, t.tid, activity.measure, activity.total,
        CASE t.kind WHEN 'gpu' THEN (SELECT d.device FROM devices d WHERE d.id = t.id)
            WHEN 'other' THEN (SELECT d.device FROM devices d WHERE d.pid = t.pid) END AS device,
        coalesce(nullif(trim(t.name), ''), iif(typeof(t.tid) = 'text', '', iif(t.kind = 'thread', 'thread ', 'stream ')) || t.tid,
            iif(activity.measure = 'samples', 'all samples', t.kind))
            || coalesce(' (' || nullif(t.gpu_state, 'Active') || ')', '') AS name,
        coalesce(nullif(t.process_name, ''), 'pid ' || t.pid) AS process
    FROM (
        SELECT track_id, iif(kind IN ('other', 'async'), 'marked', 'busy') AS measure, covered_ns AS total
        FROM covered_time WHERE layer_id = ?1
        UNION ALL
        SELECT track_id, 'samples', {sum(samples)} FROM sample_totals WHERE layer_id = ?1 GROUP BY track_id
        UNION ALL
        SELECT track_id, 'stalled', stalled_ms * 1000000 FROM _stall_totals WHERE layer_id = ?1) activity
    CROSS JOIN tracks t ON t.id = activity.track_id
    WHERE NOT t.is_idle),
labelled AS (
    SELECT id, kind, pid, tid, measure, total,
        iif(kind = 'other', 'annotations on ', '') || coalesce('GPU ' || device || ', ', '') || name
            || iif(device IS NULL, coalesce(' · ' || process, ''), '') AS label
    FROM of_tracks)
SELECT source, kind, label, measure, total, count(*) OVER () AS of_lanes
FROM (
    SELECT NULL AS source, 'path' AS kind, 'Critical path' AS label, 'long' AS measure, {sum(duration_ns)} AS total
    FROM critical_path WHERE layer_id = ?1 GROUP BY layer_id
    UNION ALL
    SELECT device, 'device', 'GPU ' || coalesce(device, '?') || ', all streams', 'busy', busy_ns FROM gpu_summary WHERE layer_id = ?1
    UNION ALL
    SELECT id, kind,
        label || iif(count(*) OVER (PARTITION BY label, measure) = 1, '', printf(' [%s]',
            iif(tid IS NULL OR count(*) OVER (PARTITION BY label, measure, pid, tid) > 1, 'track ' || id, coalesce(pid || '/', '') || tid))),
        measure, total
    FROM labelled)
ORDER BY kind <> 'path', kind <> 'device', kind <> 'gpu', kind <> 'thread', iif(kind = 'device', source, NULL), total DESC, source
