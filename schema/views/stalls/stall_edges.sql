-- contents: 'stalls', 'Which calls lead to stalls?', 0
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
    (SELECT name FROM frames WHERE id = link.caller_id),
    iif(caller_id IS NULL AND callee_id IS NULL, '<no stack>', (SELECT name FROM frames WHERE id = link.callee_id)),
    {sum(weight)}, {sum(count)}, caller_id, callee_id
FROM (
    -- A null after the outermost frame stands for the caller that it lacks.
    SELECT DISTINCT w.stack_id, w.weight, w.count, item.value AS caller_id,
        lag(item.value) OVER (PARTITION BY w.stack_id ORDER BY item.key) AS callee_id
    FROM _stack_weights w CROSS JOIN stacks s ON s.id = w.stack_id
    CROSS JOIN json_each(json_insert(s.frame_ids, '$[#]', NULL)) item
    WHERE w.layer_id = :layer AND w.is_stall AND item.key >= s.opening) link
GROUP BY caller_id, callee_id;
