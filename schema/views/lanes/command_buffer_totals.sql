-- contents: 'metal', 'How long did each command buffer run over all channels?', 0
-- summaries: keep its rows if it has lanes
CREATE VIEW command_buffer_totals (
    -- One command buffer over all its channels, from its Active xctrace intervals of depth 0.
    layer, layer_id,
    pid, -- Process id.
    command_buffer, -- The buffer's id.
    channels, -- Its channels, joined by commas.
    start_ms, -- The first start, in ms.
    end_ms, -- The last end, in ms.
    intervals, -- How many intervals.
    sum_ms, -- Their lengths summed, in ms.
    covered_ms -- Their union across the channels, in ms.
) AS
SELECT pid, command_buffer, group_concat(DISTINCT channel), min(start_ns) / 1e6, max(end_ns) / 1e6, count(*),
    {sum(end_ns - start_ns)} / 1e6,
    {sum(covered_ns)} / 1e6
FROM (
    SELECT *,
        {newly_covered(span; pid, command_buffer; true)} AS covered_ns
    FROM (
        SELECT t.pid, t.gpu_channel AS channel, i.command_buffer, i.start_ns, i.start_ns + i.duration_ns AS end_ns
        FROM tracks t CROSS JOIN _intervals i ON i.layer_id = t.layer_id AND i.track_id = t.id
        WHERE t.layer_id = :layer AND t.gpu_state = 'Active' AND i.command_buffer IS NOT NULL AND i.depth = 0) span)
GROUP BY pid, command_buffer;
