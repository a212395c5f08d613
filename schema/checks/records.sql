-- What `tsdb check` asks of the records of layer ?1, which nothing derives. Each row is a rule that they break.
SELECT 'interval_ranges holds each interval under its own track' WHERE EXISTS (
    SELECT 1 FROM _intervals ranged JOIN intervals own USING (id) WHERE ranged.layer_id = ?1 AND own.track_id <> ranged.track_id)
UNION ALL SELECT 'every frame of a stack is stored' WHERE EXISTS (
    SELECT 1 FROM stacks s, json_each(s.frame_ids) item
    WHERE s.layer_id = ?1 AND NOT EXISTS (SELECT 1 FROM frames WHERE id = item.value AND layer_id = ?1))
UNION ALL SELECT 'command buffers have all their stages'
    WHERE (SELECT total(encoder_spans) FROM command_buffers WHERE layer_id = ?1) <> (SELECT count(*) FROM stages WHERE layer_id = ?1)
UNION ALL SELECT 'stalls have all their reports'
    WHERE (SELECT total(reports) FROM stalls WHERE layer_id = ?1) <> (SELECT count(*) FROM stall_reports WHERE layer_id = ?1)
UNION ALL SELECT 'report weights add up to the stalled time'
    WHERE (SELECT total(weight_ms) FROM stall_reports WHERE layer_id = ?1) <> (SELECT total(duration_ms) FROM stalls WHERE layer_id = ?1)
