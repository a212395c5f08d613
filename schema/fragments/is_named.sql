-- {is_named(name; pattern)}: whether a function matches a GLOB, whole or without its parameters or its file.
({name} GLOB {pattern} OR {name} GLOB {pattern} || '(*' OR {name} GLOB {pattern} || ' (*' OR {name} GLOB '*): ' || {pattern})
