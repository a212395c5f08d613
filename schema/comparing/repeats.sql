-- The layers that count, among those whose ids are the JSON array ?1. Copies of one capture would show no noise at all,
-- so they are one repeat. Empty captures are all alike without being copies.
WITH side AS (
    SELECT l.id, l.repeat, l.format, l.table_names,
        l.content_hash || ' ' || coalesce(l.target_pid, '') || iif(has.events, '', ' ' || l.id) AS content
    FROM layers l CROSS JOIN layer_contents has ON has.layer_id = l.id
    WHERE l.id IN (SELECT value FROM json_each(?1))),
repeats AS (
    SELECT repeat, group_concat(content) AS contents
    FROM (SELECT repeat, content FROM side ORDER BY repeat, content)
    GROUP BY repeat),
originals AS (SELECT min(repeat) AS repeat FROM repeats GROUP BY contents)
SELECT side.id,
    dense_rank() OVER (ORDER BY side.repeat) AS position,
    count(*) OVER (PARTITION BY side.repeat, format, table_names) AS ranks,
    (SELECT count(*) FROM repeats) - (SELECT count(*) FROM originals) AS copies
FROM side JOIN originals ON originals.repeat IS side.repeat
ORDER BY side.repeat, side.id
