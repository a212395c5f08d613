-- {template(event)}: the last three columns of an exported event that has stored arguments.
coalesce((SELECT shared.template FROM argument_sets shared WHERE shared.id = {event}.argument_set_id), '{}'), NULL,
coalesce({event}.argument_values, '[]')
