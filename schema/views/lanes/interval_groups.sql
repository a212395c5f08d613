-- contents: 'metal', 'How do xctrace intervals divide by process, channel and state?', 0
-- summaries: keep its rows if it has lanes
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
SELECT t.pid, i.category, t.gpu_channel, t.gpu_state, i.depth, count(*), total(i.duration_ns) / 1e6, max(i.duration_ns) / 1e6
FROM tracks t CROSS JOIN _intervals i ON i.layer_id = t.layer_id AND i.track_id = t.id
WHERE t.layer_id = :layer AND t.table_name IS NOT NULL
GROUP BY t.pid, i.category, t.gpu_channel, t.gpu_state, i.depth;
