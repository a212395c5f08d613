-- {counted_layers(layers)}: those of a table of layers that a comparison counts. A layer's costs over its `divisor` are its
-- share of the repeat at `position`, out of `repeats`. Copies of one capture would show no noise at all, so they are one
-- repeat. Empty captures are all alike without being copies, and each recorded execution has timings of its own.
WITH members AS MATERIALIZED (
    SELECT side.id, side.repeat, side.format, side.table_names,
        coalesce(iif(has.trace, NULL, json_extract(side.metadata, '$.weight_scale')), 1) AS scale,
        side.content_hash || ' ' || coalesce(side.target_pid, '') || iif(has.events AND {measured(side)} IS NULL, '', ' ' || side.id) AS content
    FROM {layers} side CROSS JOIN layer_contents has ON has.layer_id = side.id),
originals AS (
    SELECT min(repeat) AS repeat, count(*) OVER () AS repeats, sum(count(*) - 1) OVER () AS copies
    FROM (
        SELECT repeat, group_concat(content) AS hashes
        FROM (SELECT repeat, content FROM members ORDER BY repeat, content)
        GROUP BY repeat)
    GROUP BY hashes)
SELECT id, dense_rank() OVER (ORDER BY members.repeat) AS position,
    count(*) OVER (PARTITION BY members.repeat, format, table_names) * scale AS divisor, copies, repeats
FROM originals CROSS JOIN members ON members.repeat IS originals.repeat
