-- contents: 'stalls', 'How many stalls were there, and how long?', 0
-- summaries: keep its rows if it has stalls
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
SELECT stalls, reports,
    (SELECT {sum(count)} FROM import_notes WHERE layer_id = :layer AND code = 'rate_limited'),
    total_ms, min_ms, 1.0 * total_ms / stalls, p50_ms, p95_ms, p99_ms, p999_ms, max_ms,
    EXISTS (SELECT 1 FROM import_notes WHERE layer_id = :layer AND code GLOB 'rate_limit*')
FROM (
    SELECT count(*) AS stalls, min(duration_ms) AS min_ms, max(duration_ms) AS max_ms,
        {sum(reports)} AS reports,
        {sum(duration_ms)} AS total_ms,
        {percentile(duration_ms; 500)} AS p50_ms,
        {percentile(duration_ms; 950)} AS p95_ms,
        {percentile(duration_ms; 990)} AS p99_ms,
        {percentile(duration_ms; 999)} AS p999_ms
    FROM (
        SELECT duration_ms, reports,
            {ranked(layer_id; duration_ms)}
        FROM stalls WHERE layer_id = :layer))
WHERE (SELECT stalls FROM layer_contents WHERE layer_id = :layer);
