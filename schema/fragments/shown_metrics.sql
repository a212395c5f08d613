-- {shown_metrics}: the metric that a report shows of its layer, or of each layer of its run. A mean over the layers is
-- the sum of their weights over `parts`.
SELECT m.id, m.layer_id, m.name, m.unit, l.parts,
    total({whole_weight(m)} / l.parts) OVER () AS whole
FROM (
    SELECT id, iif(count(*) OVER () = 1, 1, 1.0 * count(*) OVER () * coalesce(json_extract(metadata, '$.weight_scale'), 1)) AS parts
    FROM layers
    WHERE id IN (SELECT id FROM layers WHERE name = :layer UNION SELECT id FROM layers WHERE run = :summed)
        AND EXISTS (SELECT 1 FROM sample_metrics WHERE layer_id = layers.id AND name IN (:spellings))) l
CROSS JOIN sample_metrics m ON m.layer_id = l.id AND m.name IN (:spellings)
