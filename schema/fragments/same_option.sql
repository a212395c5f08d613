-- {same_option(key)}: whether a layer's import_options and the JSON ?8 agree on that key.
json_extract(import_options, '$.{key}') IS json_extract(?8, '$.{key}')
