-- contents: 'metal', 'How long did each command buffer run on each channel?', 0
-- summaries: keep its rows if it has lanes
CREATE VIEW command_buffer_summary (
    -- One command buffer on one channel, from its Active xctrace intervals of depth 0.
    layer, layer_id,
    pid, -- Process id.
    channel, -- The GPU channel.
    command_buffer, -- The buffer's id.
    start_ms, -- The first start, in ms.
    end_ms, -- The last end, in ms.
    intervals, -- How many intervals.
    sum_ms, -- Their lengths summed, in ms.
    max_ms, -- The longest, in ms.
    covered_ms, -- Their union, in ms.
    covered_all_depths_ms -- The union of its Active intervals of every depth, in ms.
) AS
SELECT pid, channel, command_buffer,
    min(start_ns) FILTER (WHERE on_top) / 1e6, max(end_ns) FILTER (WHERE on_top) / 1e6, sum(on_top),
    {sum(on_top * (end_ns - start_ns))} / 1e6,
    max(end_ns - start_ns) FILTER (WHERE on_top) / 1e6,
    {sum(covered_on_top_ns)} / 1e6,
    {sum(covered_ns)} / 1e6
FROM (
    SELECT track_id, pid, channel, command_buffer, on_top, start_ns, end_ns,
        {newly_covered(span; track_id, command_buffer; on_top)} AS covered_on_top_ns,
        {newly_covered(span; track_id, command_buffer; true)} AS covered_ns
    FROM (
        SELECT i.track_id, t.pid, t.gpu_channel AS channel, i.command_buffer, i.depth = 0 AS on_top,
            i.start_ns, i.start_ns + i.duration_ns AS end_ns
        FROM tracks t CROSS JOIN _intervals i ON i.layer_id = t.layer_id AND i.track_id = t.id
        WHERE t.layer_id = :layer AND t.gpu_state = 'Active' AND i.command_buffer IS NOT NULL) span)
GROUP BY track_id, command_buffer
HAVING max(on_top);
