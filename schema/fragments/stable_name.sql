-- {stable_name(name)}: the name as it reads in every run: without a step's number or a Python object's address.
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
    ELSE {name}
END
