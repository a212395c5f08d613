-- The revisions that lie between some of the layers whose ids are the JSON array ?1: the cause, and the costs.
-- The costs are NULL if the changed rule applied to none of the newer layers, and so presumably to none of the older.
SELECT r.cause,
    iif(max({version_of(l; r)} >= r.version AND coalesce(instr(' ' || l.reader_rules || ' ', ' ' || r.rule || ' '), true)), r.costs, NULL)
FROM _revisions r CROSS JOIN layers l
WHERE l.id IN (SELECT listed.value FROM json_each(?1) listed)
GROUP BY r.version, r.format, r.cause
HAVING min({version_of(l; r)}) < r.version AND max({version_of(l; r)}) >= r.version
