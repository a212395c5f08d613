CREATE VIEW interval_groups (
    -- One group of exported xctrace intervals.
    layer, layer_id,
    pid, -- Process id; NULL for rows with no process.
    category, -- The table.
    channel, -- The GPU channel.
    state, -- The GPU state.
    depth, -- The display lane.
    intervals, -- How many intervals.
    sum_ms, -- Their lengths summed, in ms. They overlap, so this is not utilisation.
    max_ms -- The longest, in ms.
) AS
SELECT
    l.name, l.id, t.pid, i.category, t.gpu_channel, t.gpu_state, i.depth,
    count(*), total(i.duration_ns) / 1e6, max(i.duration_ns) / 1e6
FROM layers l CROSS JOIN _intervals i ON i.layer_id = l.id CROSS JOIN tracks t ON t.id = i.track_id
WHERE l.format = 'xctrace'
GROUP BY l.id, l.name, t.pid, i.category, t.gpu_channel, t.gpu_state, i.depth;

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
SELECT l.name, l.id, t.pid, t.gpu_channel, {0}, {1} / 1e6, {2} / 1e6, {3}, {4} / 1e6, {5} / 1e6, {6} / 1e6, {7} / 1e6
FROM layers l CROSS JOIN tracks t ON t.layer_id = l.id CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(
        command_buffer, min(start_ns) FILTER (WHERE on_top), max(end_ns) FILTER (WHERE on_top), count(*) FILTER (WHERE on_top),
        sum(end_ns - start_ns) FILTER (WHERE on_top), max(end_ns - start_ns) FILTER (WHERE on_top),
        sum(max(0, end_ns - max(start_ns, top_reach))) FILTER (WHERE on_top),
        sum(max(0, end_ns - max(start_ns, reach)))) AS fields
    FROM (
        SELECT command_buffer, depth = 0 AS on_top, start_ns, start_ns + duration_ns AS end_ns,
            coalesce(max(start_ns + duration_ns) FILTER (WHERE depth = 0) OVER earlier, start_ns) AS top_reach,
            coalesce(max(start_ns + duration_ns) OVER earlier, start_ns) AS reach
        FROM _intervals WHERE layer_id = l.id AND track_id = t.id AND command_buffer IS NOT NULL
        WINDOW earlier AS (PARTITION BY command_buffer ORDER BY start_ns ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))
    GROUP BY command_buffer
    HAVING max(on_top)))) packed
WHERE t.gpu_state = 'Active';
