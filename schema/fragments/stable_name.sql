-- {stable_name(name)}: the name as it reads in every build and run: without a step's number, a Python object's address,
-- a source line, Rust's hash, a surface's id, or an unresolved address of a module that loads anywhere.
CASE
    WHEN {name} GLOB 'ProfilerStep#[0-9]*' THEN 'ProfilerStep'
    WHEN instr({name}, ' at 0x') THEN (
        WITH RECURSIVE dropped(rest) AS (
            SELECT {name}
            UNION ALL
            SELECT substr(rest, 1, instr(rest, ' at 0x') - 1)
                || ltrim(substr(rest, instr(rest, ' at 0x') + 6), '0123456789abcdefABCDEF')
            FROM dropped WHERE instr(rest, ' at 0x'))
        SELECT rest FROM dropped WHERE NOT instr(rest, ' at 0x'))
    WHEN {name} GLOB '*([0-9]*): *' AND rtrim(substr({name}, 1, instr({name}, '): ') - 1), '0123456789') GLOB '*('
        THEN rtrim(rtrim(substr({name}, 1, instr({name}, '): ') - 1), '0123456789'), '(') || substr({name}, instr({name}, '): ') + 1)
    WHEN {name} GLOB '* (*.py:[0-9]*)' THEN rtrim(rtrim({name}, '0123456789)'), ':') || ')'
    WHEN substr({name}, -19, 3) = '::h' AND ltrim(substr({name}, -16), '0123456789abcdef') = ''
        THEN substr({name}, 1, length({name}) - 19)
    WHEN {name} GLOB 'Read Surface: [0-9]* -> Write Surface: [0-9]*' THEN 'Read Surface -> Write Surface'
    WHEN {name} GLOB '*Surface: [0-9]*' OR {name} GLOB 'Surface [0-9]*' THEN rtrim({name}, '0123456789: ')
    WHEN {name} GLOB '*!0x????????*' THEN substr({name}, 1, instr({name}, '!0x')) || '<unresolved>'
    ELSE {name}
END
