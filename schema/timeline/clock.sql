-- Where the times of layer ?1 count from, whether they are clock ticks, and where its slowest step starts.
-- Ticks serve when any process lacks a frequency, since a machine's processes share one clock.
SELECT iif(clock.in_ticks, (SELECT min(first_time) FROM sample_totals WHERE layer_id = ?1), {origin(l)}), clock.in_ticks,
    (SELECT start_ns FROM step_summary WHERE layer_id = ?1 ORDER BY step_ns DESC, wall_ns DESC LIMIT 1)
FROM layers l, (SELECT EXISTS (SELECT 1 FROM samples WHERE layer_id = ?1 AND time_ns IS NULL AND qpc IS NOT NULL) AS in_ticks) clock
WHERE l.id = ?1
