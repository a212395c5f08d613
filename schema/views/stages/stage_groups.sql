-- contents: 'metal', 'Which kinds of encoder take the most time?', 0
-- summaries: keep its rows if it has stages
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
SELECT first_kernel, last_kernel, dispatches, count(*), {sum(duration_ns)} / 1e6,
    {median(duration_ns)} / 1e6, max(duration_ns) / 1e6
FROM (
    SELECT first_kernel, last_kernel, dispatches, duration_ns,
        {ranked(first_kernel, last_kernel, dispatches; duration_ns)}
    FROM stages WHERE layer_id = :layer)
GROUP BY first_kernel, last_kernel, dispatches;
