-- {brief_path(is_brief; path)}: the rows of a hot path that a report shows.
SELECT depth, symbol, unit, total, percent
FROM (
    SELECT *, count(*) OVER () AS size, percent - lead(percent, 1, 0) OVER (ORDER BY depth) AS lost_percent
    FROM ({path}))
WHERE NOT {is_brief} OR size <= 16 OR depth < 2 OR depth >= size - 6 OR lost_percent >= 2
ORDER BY depth
