-- section: windows
-- title: Sample windows
-- needs: sample_windows
-- top: 5
SELECT pid, samples, begin_qpc, end_qpc, seconds
FROM sample_windows
WHERE layer = :layer
ORDER BY is_idle, pid < 0, samples DESC, pid;

-- section: frames
-- title: Frame times
-- needs: sample_windows
-- top: 12
SELECT pid, kind, intervals, p50_ms, p95_ms, p99_ms, max_ms
FROM frame_summary
WHERE layer = :layer
ORDER BY intervals DESC, pid, kind;

-- section: frame_histogram
-- title: Frame times
-- needs: sample_windows
-- top: 2000
-- shown: page
SELECT kind || ', pid ' || pid AS series, CAST(printf('%.1e', duration_ms) AS REAL) AS ms, count(*) AS count
FROM frame_intervals
WHERE layer = :layer AND duration_ms IS NOT NULL
GROUP BY series, ms;

-- section: snapshot_deltas
-- title: Snapshot deltas
-- needs: sample_windows
-- top: 48
SELECT pid, core, counter, delta
FROM snapshot_deltas
WHERE layer = :layer
ORDER BY pid, core, counter;
