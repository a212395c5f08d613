-- summaries: keep its rows if it has stages
CREATE VIEW _stage_costs (
    -- The stages of one kind of encoder, by the name that costs gives it.
    layer, layer_id, name, count, total_ns
) AS
SELECT {encoder_name(stages)}, count(*), {sum(duration_ns)}
FROM stages
WHERE layer_id = :layer
GROUP BY {encoder_name(stages)};
