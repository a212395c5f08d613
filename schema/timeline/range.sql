-- Where the timeline of layer ?1 starts and ends, and whether that is in clock ticks.
-- Ticks serve when any process lacks a frequency, since a machine's processes share one clock.
-- PyTorch's span of its own recording, under the pid "Spans", can be several times longer than the work.
SELECT
    CASE WHEN in_ticks THEN first_tick ELSE coalesce(work_start, start_ns) END,
    CASE WHEN in_ticks THEN last_tick ELSE coalesce(work_end, end_ns) END,
    in_ticks
FROM layers,
    (SELECT min(first_time) AS first_tick, max(last_time) AS last_tick FROM sample_totals WHERE layer_id = ?1),
    (SELECT EXISTS (SELECT 1 FROM samples WHERE layer_id = ?1 AND time_ns IS NULL AND qpc IS NOT NULL) AS in_ticks),
    (SELECT min(start_ns) AS work_start, max(start_ns + duration_ns) AS work_end
     FROM (
        SELECT start_ns, duration_ns FROM interval_details WHERE layer_id = ?1 AND pid IS NOT 'Spans'
        UNION ALL
        SELECT start_ns, duration_ns FROM launches WHERE layer_id = ?1)
     WHERE EXISTS (SELECT 1 FROM tracks WHERE layer_id = ?1 AND pid = 'Spans'))
WHERE id = ?1
