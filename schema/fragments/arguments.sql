-- {arguments(event)}: the arguments of that event, as JSON.
coalesce((
    SELECT printf(shared.template,
        json_extract({event}.argument_values, '$[0]'), json_extract({event}.argument_values, '$[1]'),
        json_extract({event}.argument_values, '$[2]'), json_extract({event}.argument_values, '$[3]'),
        json_extract({event}.argument_values, '$[4]'), json_extract({event}.argument_values, '$[5]'),
        json_extract({event}.argument_values, '$[6]'), json_extract({event}.argument_values, '$[7]'))
    FROM argument_sets shared WHERE shared.id = {event}.argument_set_id), '{}')
