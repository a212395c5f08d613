-- {hot_path(weights)}: the columns of the view hot_path, for a SELECT of part, stack_id and weight.
-- With the stacks in order, a path that holds a tenth of the weight lies on the stack at one of the deciles,
-- and its total is the running sum at its end less that at its start.
WITH RECURSIVE folded AS MATERIALIZED (
    SELECT w.part, w.weight,
        replace({stack_text(w.stack_id)}, '_[i]', '') || ';' AS stack
    FROM ({weights}) w WHERE w.weight > 0),
prefixes (candidate, rest, depth, prefix, symbol) AS (
    SELECT row_number() OVER (), stack, -1, '', NULL
    FROM (SELECT stack, weight, total(weight) OVER (ORDER BY stack ROWS UNBOUNDED PRECEDING) AS running, total(weight) OVER () AS whole FROM folded)
    WHERE CAST(10 * running / whole AS INTEGER) > CAST(10 * (running - weight) / whole AS INTEGER)
    UNION ALL
    SELECT candidate, substr(rest, instr(rest, ';') + 1), depth + 1, prefix || substr(rest, 1, instr(rest, ';')),
        substr(rest, 1, instr(rest, ';') - 1)
    FROM prefixes WHERE rest <> '' AND depth < 255),
totals AS (
    SELECT candidate, depth, symbol, total(sign * running) AS total, max(whole) AS whole, max(any_part) AS part
    FROM (
        SELECT *, total(weight) OVER (ORDER BY mark, sign = 0) AS running, total(weight) OVER () AS whole, max(part) OVER () AS any_part
        FROM (
            SELECT candidate, depth, symbol, sign, iif(sign < 0, prefix, substr(prefix, 1, length(prefix) - 1) || '<') AS mark,
                0 AS weight, NULL AS part
            FROM prefixes CROSS JOIN (SELECT -1 AS sign UNION ALL SELECT 1) WHERE depth >= 0
            UNION ALL
            SELECT NULL, NULL, NULL, 0, stack, weight, part FROM folded))
    WHERE sign <> 0
    GROUP BY candidate, depth HAVING 10 * total(sign * running) >= max(whole))
SELECT depth, symbol, (SELECT m.unit FROM sample_metrics m WHERE m.id = ranked.part) AS unit, CAST(total AS INTEGER) AS total,
    100 * total / {whole_weight({weights})} AS percent
FROM (
    SELECT *, dense_rank() OVER (ORDER BY totals_from_root DESC, candidate) AS place
    FROM (
        SELECT *, group_concat(printf('%022.0f', total)) OVER (
            PARTITION BY candidate ORDER BY depth ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS totals_from_root
        FROM totals)) ranked
WHERE place = 1
