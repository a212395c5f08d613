-- The repeat of the run ?1 for layers that shared the repeat ?2 elsewhere, and that the JSON array ?3 describes.
-- It is the one that has some of them already, or else one that has room for all. A lone layer needs none.
WITH peers AS MATERIALIZED (
    SELECT l.repeat, l.content_hash = json_extract(item.value, '$.content') AS is_same
    FROM json_each(?3) item
    CROSS JOIN layers l ON l.run = ?1 AND l.rank IS json_extract(item.value, '$.rank') AND l.format = json_extract(item.value, '$.format'))
SELECT coalesce(
    (SELECT repeat FROM peers WHERE is_same ORDER BY repeat = ?2 DESC, repeat),
    (SELECT ?2 WHERE ?2 NOT IN (SELECT repeat FROM peers)),
    (SELECT min(next) FROM (SELECT 1 AS next UNION SELECT repeat + 1 FROM peers) WHERE next NOT IN (SELECT repeat FROM peers)))
WHERE json_array_length(?3) > 1
