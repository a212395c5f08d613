-- summaries: keep its rows if it has lanes stages
CREATE VIEW _buffer_counts (
    -- How many Metal command buffers a layer has, if any.
    layer, layer_id, command_buffers
) AS
SELECT buffers
FROM (
    SELECT iif(has.lanes,
        (SELECT count(DISTINCT command_buffer) FROM _intervals WHERE layer_id = :layer),
        (SELECT count(*) FROM command_buffers WHERE layer_id = :layer)) AS buffers
    FROM layer_contents has WHERE has.layer_id = :layer LIMIT 1)
WHERE buffers > 0;
