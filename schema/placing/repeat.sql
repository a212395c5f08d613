-- The repeat for a new layer of the run ?1, format ?2 and rank ?3; and a repeat that its folder's ranks must leave for it, if any.
-- ?4 is its folder if it has a rank, ?5 its recording, ?6 its exported tables, and ?7 the repeat that it had elsewhere.
-- ?8 says that it shared that one with other layers. ?9 lists the repeats that this import has just given to its folder.
WITH peers AS MATERIALIZED (
    SELECT l.repeat, l.recording, l.table_names, {is_in_folder(l; ?4)} AS is_neighbour
    FROM layers l WHERE l.run = ?1 AND l.format = ?2 AND l.rank IS ?3),
folders_repeats AS MATERIALIZED (
    SELECT own.repeat FROM (SELECT DISTINCT repeat FROM layers WHERE run = ?1 AND ?4 IS NOT NULL) own
    WHERE own.repeat NOT IN (SELECT repeat FROM peers WHERE is_neighbour) AND EXISTS (
        SELECT 1 FROM layers l WHERE l.run = ?1 AND l.repeat = own.repeat AND l.format = ?2 AND l.rank IS NOT NULL AND {is_in_folder(l; ?4)})),
former AS (SELECT ?7 AS repeat WHERE ?7 > 0 AND ?7 NOT IN (SELECT repeat FROM peers)),
shared AS (
    SELECT coalesce(
        (SELECT min(repeat) FROM peers WHERE recording = ?5 AND repeat NOT IN (SELECT repeat FROM peers WHERE table_names IS ?6)),
        (SELECT repeat FROM former WHERE ?8),
        (SELECT repeat FROM folders_repeats WHERE repeat NOT IN (SELECT repeat FROM peers)
         ORDER BY repeat IS ?7 DESC, repeat IN (SELECT listed.value FROM json_each(?9) listed) DESC, repeat)) AS repeat),
-- Another folder has this rank in the repeat that this folder's other ranks joined, so they were wrong to.
leaving AS MATERIALIZED (
    SELECT l.repeat, l.rank, json_extract(l.import_options, '$.repeat') IS NOT NULL AS is_fixed
    FROM layers l
    WHERE l.run = ?1 AND l.format = ?2 AND {is_in_folder(l; ?4)}
        AND l.repeat = (SELECT max(repeat) FROM folders_repeats WHERE (SELECT repeat FROM shared) IS NULL)),
moved AS (SELECT repeat, rank FROM leaving WHERE NOT EXISTS (SELECT 1 FROM leaving WHERE is_fixed)),
taken AS (
    SELECT repeat FROM peers
    UNION
    SELECT l.repeat FROM moved CROSS JOIN layers l ON l.run = ?1 AND l.rank = moved.rank AND l.format = ?2)
SELECT coalesce(
        (SELECT repeat FROM shared),
        (SELECT repeat FROM former WHERE repeat NOT IN (SELECT repeat FROM taken)),
        (SELECT min(next) FROM (SELECT 1 AS next UNION SELECT repeat + 1 FROM taken) WHERE next NOT IN (SELECT repeat FROM taken))),
    (SELECT repeat FROM moved)
