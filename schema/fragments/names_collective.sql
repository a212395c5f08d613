-- {names_collective(event)}: whether that event's arguments describe a collective.
(SELECT instr(a.template, '"Collective name":') FROM argument_sets a WHERE a.id = {event}.argument_set_id)
