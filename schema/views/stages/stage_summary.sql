-- contents: 'metal', 'How much GPU time does a Metal log hold?', 0
CREATE VIEW stage_summary (
    -- One Metal log.
    layer, layer_id,
    command_buffers, -- How many command buffers.
    encoder_spans, -- How many stages.
    covered_ms, -- The union of each buffer's stages, summed, in ms.
    gpu_ms -- The buffers' GPU times as the server measured them, summed, in ms.
) AS
SELECT command_buffers, encoder_spans, covered_ms, gpu_ms
FROM (
    SELECT count(*) AS command_buffers, {sum(encoder_spans)} AS encoder_spans,
        total(covered_ms) AS covered_ms, total(gpu_ms) AS gpu_ms
    FROM stage_buffers WHERE layer_id = :layer)
WHERE (SELECT stages FROM layer_contents WHERE layer_id = :layer);
