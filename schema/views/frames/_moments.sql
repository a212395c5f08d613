CREATE VIEW _moments (
    -- One hang, hitch or slow frame, as in slow_moments.
    layer, layer_id, kind, pid, tid, start_ns, duration_ns, name, late_ns
) AS
SELECT slow.role, t.pid, t.tid, i.start_ns, i.duration_ns, i.name, i.duration_ns
FROM (SELECT DISTINCT n.category, n.role FROM name_totals n WHERE n.layer_id = :layer AND n.role IN ('hang', 'hitch')) slow
CROSS JOIN tracks t ON t.layer_id = :layer AND t.table_name = slow.category
CROSS JOIN _intervals i ON i.layer_id = t.layer_id AND i.track_id = t.id

UNION ALL
SELECT 'frame', pid, NULL, time_ns - duration_ns, duration_ns, kind, CAST(duration_ns - median_ns AS INTEGER)
FROM (
    SELECT *, avg(duration_ns) FILTER (WHERE position IN ((size + 1) / 2, (size + 2) / 2)) OVER (PARTITION BY pid, kind) AS median_ns
    FROM (
        SELECT pid, kind, time_ns, CAST(round(duration_ms * 1e6) AS INTEGER) AS duration_ns,
            {ranked(pid, kind; duration_ms)}
        FROM _frame_intervals WHERE layer_id = :layer AND duration_ms IS NOT NULL))
WHERE duration_ns > 2 * median_ns;
