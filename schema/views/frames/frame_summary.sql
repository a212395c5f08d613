-- contents: 'frames', 'What are the percentiles of frame time?', 0
-- summaries: keep its rows if it has sample_windows
CREATE VIEW frame_summary (
    -- One process and kind of frame. Percentiles are nearest-rank.
    layer, layer_id,
    pid, -- Process id.
    kind, -- The kind of frame.
    intervals, -- How many frame intervals.
    p50_ms, -- The 50th percentile, in ms.
    p95_ms, -- The 95th percentile, in ms.
    p99_ms, -- The 99th percentile, in ms.
    max_ms -- The longest, in ms.
) AS
SELECT pid, kind, count(*),
    {percentile(duration_ms; 500)},
    {percentile(duration_ms; 950)},
    {percentile(duration_ms; 990)},
    max(duration_ms)
FROM (
    SELECT pid, kind, duration_ms,
        {ranked(pid, kind; duration_ms)}
    FROM _frame_intervals WHERE layer_id = :layer)
GROUP BY pid, kind;
