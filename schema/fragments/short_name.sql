-- {short_name(name)}: a name for a sentence. A path keeps its end, and anything else its start.
CASE
    WHEN length({name}) <= 64 THEN {name}
    WHEN {name} GLOB '*/*' AND ({name} NOT GLOB '* *' OR {name} GLOB '*): *') THEN '...' || substr({name}, -61)
    ELSE substr({name}, iif({name} GLOB 'void *', 6, 1), 61) || '...'
END
