-- {shown_metrics(layer; run; names)}: the metric with one of those names of a layer, and of each layer of a run, which may
-- be NULL. A mean over the layers is the sum of their weights over `parts`.
SELECT m.id, m.layer_id, m.name, m.unit, l.parts,
    total({whole_weight(m)} / l.parts) OVER () AS whole
FROM (
    SELECT id, iif(count(*) OVER () = 1, 1, 1.0 * count(*) OVER () * coalesce(json_extract(metadata, '$.weight_scale'), 1)) AS parts
    FROM layers
    WHERE id IN (SELECT id FROM layers WHERE name = {layer} UNION SELECT id FROM layers WHERE run = {run})
        AND EXISTS (SELECT 1 FROM sample_metrics WHERE layer_id = layers.id AND name IN ({names}))) l
CROSS JOIN sample_metrics m ON m.layer_id = l.id AND m.name IN ({names})
