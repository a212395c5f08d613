-- summaries: keep its rows if it has stalls
CREATE VIEW _stall_totals (
    -- The stalls of one shard.
    layer, layer_id, track_id, stalls, stalled_ms
) AS
SELECT track_id, count(*), {sum(duration_ms)}
FROM stalls
WHERE layer_id = :layer
GROUP BY track_id;
