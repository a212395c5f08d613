-- The layers of a side that count. Copies of one capture would show no noise at all, so they are one repeat.
-- Empty captures are all alike without being copies.
WITH members AS (
    SELECT id, repeat, format, table_names, coalesce(iif(has.trace, NULL, json_extract(metadata, '$.weight_scale')), 1) AS scale,
        content_hash || ' ' || coalesce(target_pid, '') || iif(has.events, '', ' ' || id) AS content
    FROM {listed_layers(?1)} side CROSS JOIN layer_contents has ON has.layer_id = side.id),
repeats AS (
    SELECT repeat, group_concat(content) AS contents
    FROM (SELECT repeat, content FROM members ORDER BY repeat, content)
    GROUP BY repeat),
originals AS (SELECT min(repeat) AS repeat FROM repeats GROUP BY contents)
SELECT side.id,
    dense_rank() OVER (ORDER BY side.repeat) AS position,
    count(*) OVER (PARTITION BY side.repeat, format, table_names) * scale AS divisor,
    (SELECT count(*) FROM repeats) - (SELECT count(*) FROM originals) AS copies
FROM members side JOIN originals ON originals.repeat IS side.repeat
ORDER BY side.repeat, side.id
