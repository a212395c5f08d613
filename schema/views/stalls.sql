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
SELECT
    layer, layer_id, count(duration_ms), coalesce(sum(reports), 0),
    (SELECT coalesce(sum(count), 0) FROM import_notes n WHERE n.layer_id = ranked.layer_id AND code = 'rate_limited'),
    coalesce(sum(duration_ms), 0), min(duration_ms), avg(duration_ms),
    min(duration_ms) FILTER (WHERE 100 * position >= 50 * size),
    min(duration_ms) FILTER (WHERE 100 * position >= 95 * size),
    min(duration_ms) FILTER (WHERE 100 * position >= 99 * size),
    min(duration_ms) FILTER (WHERE 1000 * position >= 999 * size),
    max(duration_ms),
    EXISTS (SELECT 1 FROM import_notes n WHERE n.layer_id = ranked.layer_id AND code GLOB 'rate_limit*')
FROM (
    SELECT l.name AS layer, l.id AS layer_id, s.duration_ms, s.reports,
        row_number() OVER by_length AS position, count(*) OVER by_length AS size
    FROM layers l LEFT JOIN stalls s ON s.layer_id = l.id
    WHERE l.format = 'stalls'
    WINDOW by_length AS (PARTITION BY l.id, l.name ORDER BY s.duration_ms
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)) ranked
GROUP BY layer_id, layer;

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
SELECT
    layer, layer_id,
    (SELECT name FROM frames WHERE id = caller_id),
    iif(caller_id IS NULL AND callee_id IS NULL, '<no stack>', (SELECT name FROM frames WHERE id = callee_id)),
    sum(weight), sum(count), caller_id, callee_id
FROM (
    SELECT layer, layer_id, caller_id, callee_id, weight, count
    FROM (
        -- A null after the outermost frame stands for the caller that it lacks.
        SELECT w.layer, w.layer_id, w.stack_id, w.weight, w.count, item.value AS caller_id,
            lag(item.value) OVER (PARTITION BY w.layer_id, w.layer, w.stack_id ORDER BY item.key) AS callee_id
        FROM _stack_weights w CROSS JOIN layers l ON l.id = w.layer_id CROSS JOIN stacks s ON s.id = w.stack_id
        CROSS JOIN json_each(json_insert(s.frame_ids, '$[#]', NULL)) item
        WHERE l.format = 'stalls' AND item.key >= s.opening)
    GROUP BY layer_id, layer, stack_id, caller_id, callee_id)
GROUP BY layer_id, layer, caller_id, callee_id;
