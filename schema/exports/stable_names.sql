-- The names of layer ?1 that comparisons change, and what they call them: of its functions if ?2, else of its spans.
SELECT DISTINCT name, stable_name
FROM (
    SELECT name, stable_name FROM _stable_names WHERE layer_id = ?1 AND NOT ?2
    UNION ALL
    SELECT name, {stable_name(name)}
    FROM _functions WHERE layer_id = ?1 AND ?2)
WHERE name <> stable_name
