-- Makes the records of layer ?1 agree with each other, after some were deleted.
UPDATE stacks
SET frame_ids = (
    SELECT json_group_array(item.value) FROM json_each(stacks.frame_ids) item
    WHERE EXISTS (SELECT 1 FROM frames f WHERE f.id = item.value AND f.layer_id = ?1))
WHERE layer_id = ?1;

UPDATE command_buffers
SET encoder_spans = (SELECT count(*) FROM stages s WHERE s.layer_id = ?1 AND s.command_buffer = command_buffers.command_buffer)
WHERE layer_id = ?1;
DELETE FROM stages
WHERE layer_id = ?1 AND command_buffer NOT IN (SELECT command_buffer FROM command_buffers WHERE layer_id = ?1);

DELETE FROM stalls WHERE layer_id = ?1 AND id NOT IN (SELECT stall_id FROM stall_reports WHERE layer_id = ?1);
UPDATE stalls
SET reports = remaining.reports, duration_ms = remaining.duration_ms
FROM (
    SELECT stall_id, count(*) AS reports, {sum(weight_ms)} AS duration_ms
    FROM stall_reports WHERE layer_id = ?1 GROUP BY stall_id) remaining
WHERE stalls.id = remaining.stall_id;
