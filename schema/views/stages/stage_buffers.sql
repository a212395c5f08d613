-- contents: 'metal', 'How long did each command buffer of a Metal log take?', 0
-- summaries: keep its rows if it has stages
CREATE VIEW stage_buffers (
    -- One command buffer in a Metal log.
    layer, layer_id,
    command_buffer, -- Its number.
    encoder_spans, -- How many stages it has.
    sum_ms, -- Their lengths summed, in ms.
    covered_ms, -- Their union, in ms.
    gpu_ms -- Its GPU time as the server measured it, in ms.
) AS
SELECT
    b.command_buffer, b.encoder_spans,
    (SELECT total(duration_ns) FROM stages WHERE layer_id = b.layer_id AND command_buffer = b.command_buffer) / 1e6,
    (SELECT total(covered_ns)
     FROM (
        SELECT
            {newly_covered(span; NULL; true)} AS covered_ns
        FROM (
            SELECT start_ns, start_ns + duration_ns AS end_ns
            FROM stages WHERE layer_id = b.layer_id AND command_buffer = b.command_buffer) span)) / 1e6,
    b.gpu_ms
FROM command_buffers b
WHERE b.layer_id = :layer;
