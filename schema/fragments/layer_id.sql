-- {layer_id}: the id of the layer that a section of the report is about.
(SELECT id FROM layers WHERE name = :layer)
