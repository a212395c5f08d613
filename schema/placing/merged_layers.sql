-- A session's layers in the order in which they are merged: id, run, fixed repeat, repeat, and for the first of each
-- repeat a JSON array that describes all of that repeat's.
SELECT l.id, l.run, json_extract(l.import_options, '$.repeat'), l.repeat,
    iif(row_number() OVER (PARTITION BY l.run, l.repeat ORDER BY l.id) = 1, (
        SELECT json_group_array(json_object('format', peer.format, 'rank', peer.rank, 'content', peer.content_hash))
        FROM layers peer WHERE peer.run = l.run AND peer.repeat = l.repeat), NULL)
FROM layers l
ORDER BY l.run IS NOT NULL, min(l.history_place) OVER (PARTITION BY l.run) NULLS LAST, min(l.id) OVER (PARTITION BY l.run), l.repeat, l.id
