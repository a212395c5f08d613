-- The arguments of the event `e`, as JSON.
coalesce((
    SELECT printf(template,
        json_extract(e.argument_values, '$[0]'), json_extract(e.argument_values, '$[1]'),
        json_extract(e.argument_values, '$[2]'), json_extract(e.argument_values, '$[3]'),
        json_extract(e.argument_values, '$[4]'), json_extract(e.argument_values, '$[5]'),
        json_extract(e.argument_values, '$[6]'), json_extract(e.argument_values, '$[7]'))
    FROM argument_sets WHERE id = e.argument_set_id), '{}')
