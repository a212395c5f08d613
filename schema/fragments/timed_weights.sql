-- {timed_weights(layer_id)}: its samples and stall reports. `count` is samples or ms, and `weight` in the default metric.
SELECT s.track_id, s.stack_id, s.count, coalesce(s.weight, s.count) AS weight, {is_work(s; t)} AS is_work,
    s.time_ns AS first_ns, s.time_ns AS last_ns
FROM samples s CROSS JOIN tracks t ON t.id = s.track_id
WHERE s.layer_id = {layer_id}
UNION ALL
SELECT s.track_id, r.stack_id, r.weight_ms, r.weight_ms * 1000000, true,
    s.start_ns + (r.reported_ms - r.weight_ms) * 1000000, s.start_ns + r.reported_ms * 1000000
FROM stall_reports r CROSS JOIN stalls s ON s.id = r.stall_id
WHERE r.layer_id = {layer_id}
