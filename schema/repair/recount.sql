-- Makes the totals of layer ?1 agree with the rows that are left. Those of spans are derived anew.
UPDATE stacks
SET frame_ids = (
    SELECT json_group_array(item.value) FROM json_each(stacks.frame_ids) item
    WHERE EXISTS (SELECT 1 FROM frames f WHERE f.id = item.value AND f.layer_id = ?1))
WHERE layer_id = ?1;

DELETE FROM sample_totals WHERE layer_id = ?1;
INSERT INTO sample_totals (layer_id, track_id, stack_id, processor, samples, first_time, last_time, blocked_samples)
SELECT layer_id, track_id, stack_id, processor, {sum(count)}, min(coalesce(qpc, time_ns, 0)), max(coalesce(qpc, time_ns, 0)),
    {sum(iif(state <> 'Running', count, 0))}
FROM samples WHERE layer_id = ?1
GROUP BY track_id, stack_id, processor;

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

-- A metric can be weighed anew only where each sample or report holds its own weight.
DELETE FROM sample_weights
WHERE layer_id = ?1 AND metric_id IN (
    SELECT m.id FROM sample_metrics m
    WHERE m.layer_id = ?1 AND (m.name = 'stalled' OR (m.is_default AND m.unit = 'samples')
        OR EXISTS (SELECT 1 FROM samples s WHERE s.layer_id = ?1 AND s.weight_unit IS NOT NULL
            AND (m.name = 'samples' OR (m.is_default AND s.weight_unit = m.unit)))));
INSERT INTO sample_weights (layer_id, metric_id, track_id, stack_id, weight)
SELECT ?1, m.id, work.track_id, work.stack_id, {sum(iif(m.unit = 'samples', work.count, work.weight))}
FROM sample_metrics m
CROSS JOIN (
    SELECT s.track_id, s.stack_id, s.count, s.weight, s.weight_unit
    FROM samples s CROSS JOIN tracks t ON t.id = s.track_id WHERE s.layer_id = ?1 AND {is_work(s; t)}
    UNION ALL
    SELECT s.track_id, r.stack_id, 1, r.weight_ms * 1000000, 'ns'
    FROM stall_reports r CROSS JOIN stalls s ON s.id = r.stall_id WHERE r.layer_id = ?1) work
WHERE m.layer_id = ?1 AND m.unit IN ('samples', work.weight_unit)
    AND m.id NOT IN (SELECT metric_id FROM sample_weights WHERE layer_id = ?1)
GROUP BY m.id, work.track_id, work.stack_id;

INSERT INTO import_notes (layer_id, code, count, message)
SELECT ?1, 'recounted', 1, 'rows were changed or deleted by hand, and the totals were counted again from what is left'
WHERE NOT EXISTS (SELECT 1 FROM import_notes WHERE layer_id = ?1 AND code = 'recounted');
