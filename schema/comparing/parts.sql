-- Each way in which a side's repeats are made up, with the first repeat that is made so. There should be one.
SELECT min(repeat) AS first_repeat, parts
FROM (
    SELECT repeat, group_concat(part, ', ') AS parts
    FROM (
        SELECT repeat, format || coalesce(' ' || table_names, '') || coalesce(' rank ' || rank, '') AS part
        FROM {listed_layers(?1)} side
        ORDER BY repeat, part)
    GROUP BY repeat)
GROUP BY parts
ORDER BY first_repeat
