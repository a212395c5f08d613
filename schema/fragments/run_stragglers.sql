-- {run_stragglers(run)}: the ranks of that run that have matched collectives. At place 1 is the one that others wait for
-- most often; `held_ns` is how much longer than it the median rank waits.
SELECT rank, awaited, {median(wait_ns)} OVER () - wait_ns AS held_ns,
    max(wait_ns) OVER () - wait_ns AS most_held_ns,
    size AS ranks, sum(awaited > 0) OVER () AS awaited_ranks, row_number() OVER (ORDER BY awaited DESC, wait_ns, rank) AS place,
    is_short, shared, max(collectives) OVER () AS most_collectives
FROM (
    SELECT *, {ranked(true; wait_ns)}
    FROM (
        SELECT rank, avg(awaited) AS awaited, avg(wait_ns) AS wait_ns, max(is_short) AS is_short,
            min(shared) AS shared, max(collectives) AS collectives
        FROM (
            SELECT rank, max(others_wait_for_it) AS awaited, min(wait_ns) AS wait_ns,
                max(is_short) AS is_short, max(shared) AS shared, max(matched + unmatched) AS collectives
            FROM rank_summary WHERE run = {run} AND wait_ns IS NOT NULL GROUP BY rank, repeat)
        GROUP BY rank))
