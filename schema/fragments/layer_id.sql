-- {layer_id(name)}: the id of the layer with that name.
(SELECT id FROM layers WHERE name = {name})
