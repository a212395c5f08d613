-- {measured(layer)}: what `tsdb record` measured of that row of layers, as a JSON object by headline; else NULL.
json_extract({layer}.import_options, '$.measured')
