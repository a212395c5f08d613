-- The outermost spans on track ?2 of layer ?1, in order: start, length and name.
SELECT start_ns, duration_ns, name FROM _intervals WHERE layer_id = ?1 AND track_id = ?2 AND parent_id IS NULL
UNION ALL
SELECT start_ns, duration_ns, substr(kernel_name, 1, 300)
FROM launches WHERE layer_id = ?1 AND track_id = ?2 AND start_ns IS NOT NULL
UNION ALL
SELECT start_ns, duration_ns, first_kernel || '..' || last_kernel FROM stages WHERE layer_id = ?1
UNION ALL
SELECT start_ns, duration_ms * 1000000, 'a stall of ' || duration_ms || ' ms' || coalesce(', logged at ' || logged_at, '')
FROM stalls WHERE layer_id = ?1 AND track_id = ?2 AND start_ns IS NOT NULL
ORDER BY start_ns
