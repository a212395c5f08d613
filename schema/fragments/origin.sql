-- {origin(layer)}: where the times that people read count from, for that row of layers. Narrowing does not move it.
coalesce(json_extract({layer}.import_options, '$.narrowed.origin_ns'), {layer}.start_ns)
