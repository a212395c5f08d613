-- A replay's result in words. ?1 is the layer, ?2 step or capture, ?3 and ?4 its length before and after, and ?5 an
-- object with the time that each category then has on the path. ?6 is what to say first.
WITH bound AS ({verdict(SELECT key AS category, key AS name, value AS duration_ns FROM json_each(?5))}),
caveats (text) AS (
    SELECT 'other ranks, whose lateness is part of each collective here'
    WHERE EXISTS (SELECT 1 FROM collectives WHERE layer_id = ?1)
        OR EXISTS (SELECT 1 FROM path_totals WHERE layer_id = ?1 AND category = 'communication')
    UNION ALL SELECT 'whether the loader''s workers would keep up'
    WHERE EXISTS (SELECT 1 FROM name_totals WHERE layer_id = ?1 AND role = 'input')
    UNION ALL SELECT 'what the GPU waited for where the capture is silent, which keeps its length'
    WHERE 100 * json_extract(?5, '$.unrecorded') > (SELECT total(value) FROM json_each(?5))
    UNION ALL SELECT 'the profiler''s own cost, which is part of the time on the CPU'
        || iif(EXISTS (SELECT 1 FROM name_totals WHERE layer_id = ?1 AND role = 'frame'), ', and large with Python frames', ''))
SELECT (SELECT name FROM layers WHERE id = ?1) AS layer, ?2 AS per, ?3 AS before_ns, ?4 AS after_ns,
    100.0 * (?4 - ?3) / ?3 AS change_percent, bound.bound AS bound_after,
    printf('%s%s would %s.%s', ?6, iif(?2 = 'step', 'A step', 'The capture'),
        iif(abs(?4 - ?3) * 2000 <= ?3, 'still take ' || {duration_text(?3)},
            printf('take %s, not %s: %s %s (%+.1f%%)', {duration_text(?4)}, {duration_text(?3)}, {duration_text(abs(?4 - ?3))},
                iif(?4 < ?3, 'less', 'more'), 100.0 * (?4 - ?3) / ?3)),
        CASE
            WHEN bound.bound = 'mixed' THEN printf(' No one thing would then bound it; the most is %s (%.0f%%).', {category_text(bound.category)}, percent)
            WHEN bound.bound IS NOT NULL THEN printf(' It would then be %s (%.0f%%).', bound.bound, percent)
        END) AS message,
    (SELECT 'A replay cannot know ' || group_concat(text, '; nor ') || '.' FROM caveats) AS caveats
FROM (SELECT 1) LEFT JOIN bound ON place = 0
