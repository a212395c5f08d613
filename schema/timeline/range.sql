-- Where the timeline of layer ?1 starts and ends, and whether that is in clock ticks.
-- Ticks serve when any process lacks a frequency, since a machine's processes share one clock.
-- A span that is no work can be several times longer than all the rest.
SELECT
    CASE WHEN clock.in_ticks THEN ticks.first_tick ELSE coalesce(work.start_ns, l.start_ns) END,
    CASE WHEN clock.in_ticks THEN ticks.last_tick ELSE coalesce(work.end_ns, l.end_ns) END,
    clock.in_ticks
FROM layers l,
    (SELECT min(first_time) AS first_tick, max(last_time) AS last_tick FROM sample_totals WHERE layer_id = ?1) ticks,
    (SELECT EXISTS (SELECT 1 FROM samples WHERE layer_id = ?1 AND time_ns IS NULL AND qpc IS NOT NULL) AS in_ticks) clock,
    (SELECT min(start_ns) AS start_ns, max(start_ns + duration_ns) AS end_ns
     FROM (
        SELECT start_ns, duration_ns FROM interval_details WHERE layer_id = ?1 AND NOT is_idle
        UNION ALL
        SELECT start_ns, duration_ns FROM launches WHERE layer_id = ?1)
     WHERE (SELECT idle FROM layer_contents WHERE layer_id = ?1)) work
WHERE l.id = ?1
