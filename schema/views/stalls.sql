CREATE VIEW stall_summary (
    -- One stall log. Percentiles are nearest-rank, over stalls and not reports.
    layer, layer_id,
    stalls, -- How many stalls.
    reports, -- How many reports they had.
    suppressed, -- How many more reports the rate limit kept out of the log.
    total_ms, -- The stalls' lengths summed, in ms.
    min_ms, -- The shortest, in ms.
    avg_ms, -- Their mean, in ms.
    p50_ms, -- The 50th percentile, in ms.
    p95_ms, -- The 95th percentile, in ms.
    p99_ms, -- The 99th percentile, in ms.
    p999_ms, -- The 99.9th percentile, in ms.
    max_ms, -- The longest, in ms.
    is_lower_bound -- 1 if the log has any rate-limit line, so that stalls are missing.
) AS
SELECT l.name, l.id, {0}, {1},
    (SELECT coalesce(sum(count), 0) FROM import_notes WHERE layer_id = l.id AND code = 'rate_limited'),
    {2}, {3}, 1.0 * {2} / {0}, {4}, {5}, {6}, {7}, {8},
    EXISTS (SELECT 1 FROM import_notes WHERE layer_id = l.id AND code GLOB 'rate_limit*')
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(count(*), coalesce(sum(reports), 0), coalesce(sum(duration_ms), 0), min(duration_ms),
        min(duration_ms) FILTER (WHERE 100 * position >= 50 * size),
        min(duration_ms) FILTER (WHERE 100 * position >= 95 * size),
        min(duration_ms) FILTER (WHERE 100 * position >= 99 * size),
        min(duration_ms) FILTER (WHERE 1000 * position >= 999 * size),
        max(duration_ms)) AS fields
    FROM (
        SELECT duration_ms, reports, row_number() OVER by_length AS position, count(*) OVER by_length AS size
        FROM stalls WHERE layer_id = l.id
        WINDOW by_length AS (ORDER BY duration_ms ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))))) packed
WHERE l.format = 'stalls';

CREATE VIEW stall_edges (
    -- One link from a caller to a callee. A stack counts once per link, even if it recurses.
    -- Its innermost frame has a link with no callee, and its outermost one a link with no caller.
    layer, layer_id,
    caller, -- The calling frame's name.
    callee, -- The called frame's name.
    total_ms, -- The weights of the reports that have this link, summed, in ms.
    reports, -- How many such reports.
    caller_frame_id, -- The calling frame.
    callee_frame_id -- The called frame. Both ids are NULL for reports with no frames.
) AS
SELECT l.name, l.id,
    (SELECT name FROM frames WHERE id = {0}),
    iif({0} IS NULL AND {1} IS NULL, '<no stack>', (SELECT name FROM frames WHERE id = {1})),
    {2}, {3}, {0}, {1}
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(caller_id, callee_id, sum(weight), sum(count)) AS fields
    FROM (
        -- A null after the outermost frame stands for the caller that it lacks.
        SELECT DISTINCT w.stack_id, w.weight, w.count, item.value AS caller_id,
            lag(item.value) OVER (PARTITION BY w.stack_id ORDER BY item.key) AS callee_id
        FROM _stack_weights w CROSS JOIN stacks s ON s.id = w.stack_id
        CROSS JOIN json_each(json_insert(s.frame_ids, '$[#]', NULL)) item
        WHERE w.layer_id = l.id AND item.key >= s.opening)
    GROUP BY caller_id, callee_id))) packed
WHERE l.format = 'stalls';
