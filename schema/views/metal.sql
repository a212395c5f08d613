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
    l.name, l.id, b.command_buffer, b.encoder_spans,
    (SELECT total(duration_ns) FROM stages WHERE layer_id = l.id AND command_buffer = b.command_buffer) / 1e6,
    (SELECT total(max(0, end_ns - max(start_ns, coalesce(reach, start_ns))))
     FROM (
        SELECT start_ns, start_ns + duration_ns AS end_ns,
            max(start_ns + duration_ns) OVER (ORDER BY start_ns ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach
        FROM stages WHERE layer_id = l.id AND command_buffer = b.command_buffer)) / 1e6,
    b.gpu_ms
FROM layers l CROSS JOIN command_buffers b ON b.layer_id = l.id;

CREATE VIEW stage_summary (
    -- One Metal log.
    layer, layer_id,
    command_buffers, -- How many command buffers.
    encoder_spans, -- How many stages.
    covered_ms, -- The union of each buffer's stages, summed, in ms.
    gpu_ms -- The buffers' GPU times as the server measured them, summed, in ms.
) AS
SELECT
    l.name, l.id,
    (SELECT count(*) FROM stage_buffers WHERE layer_id = l.id),
    (SELECT coalesce(sum(encoder_spans), 0) FROM stage_buffers WHERE layer_id = l.id),
    (SELECT total(covered_ms) FROM stage_buffers WHERE layer_id = l.id),
    (SELECT total(gpu_ms) FROM stage_buffers WHERE layer_id = l.id)
FROM layers l
WHERE l.format = 'metal';

CREATE VIEW stage_groups (
    -- One kind of encoder: the same first kernel, last kernel and number of dispatches.
    layer, layer_id,
    first_kernel, -- The first kernel dispatched.
    last_kernel, -- The last.
    dispatches, -- How many were dispatched.
    samples, -- How many such stages.
    sum_ms, -- Their lengths summed, in ms.
    median_ms, -- Their median, in ms.
    max_ms -- The longest, in ms.
) AS
SELECT l.name, l.id, {0}, {1}, {2}, {3}, {4} / 1e6, {5} / 1e6, {6} / 1e6
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(first_kernel, last_kernel, dispatches, count(*), sum(duration_ns),
        avg(duration_ns) FILTER (WHERE 2 * position BETWEEN size AND size + 2), max(duration_ns)) AS fields
    FROM (
        SELECT first_kernel, last_kernel, dispatches, duration_ns,
            row_number() OVER same_kind AS position, count(*) OVER same_kind AS size
        FROM stages WHERE layer_id = l.id
        WINDOW same_kind AS (PARTITION BY first_kernel, last_kernel, dispatches ORDER BY duration_ns
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
    GROUP BY first_kernel, last_kernel, dispatches))) packed;
