-- section: straggler
-- title: Straggler
-- needs: launches other_ranks
-- scope: run
-- shown: lead
WITH ranked AS MATERIALIZED ({run_stragglers(:run)})
SELECT iif(awaited > 0, rank, NULL) AS rank, held_ns, 'rank_summary' AS evidence,
    CASE
        WHEN awaited = 0 THEN printf('None of the %d ranks holds the others up: all wait about as long in collectives.', ranks)
        ELSE printf('Rank %s holds the others up%s: in collectives, %s waits %s longer than it does.%s', rank,
            iif(awaited < 1, printf(' in %.0f%% of the repeats', 100 * awaited), ''),
            CASE WHEN ranks = 2 THEN 'the other rank' WHEN held_ns > 0 THEN 'the median rank' ELSE 'another rank' END,
            {duration_text(iif(ranks > 2 AND held_ns > 0, held_ns, most_held_ns))},
            iif(awaited_ranks > 1, printf(' They wait for %d more too.', awaited_ranks - 1), ''))
    END || coalesce((
        SELECT printf(' The %s %s%s short, so ranks are compared over the %d of %d collectives that all have.',
            iif(count(*) > 1, 'traces of ranks', 'trace of rank'), group_concat(iif(place <= 5, rank, NULL), ', '),
            CASE WHEN count(*) > 5 THEN printf(' and %d more are', count(*) - 5) WHEN count(*) > 1 THEN ' are' ELSE ' is' END,
            min(shared), max(most_collectives))
        FROM (SELECT *, row_number() OVER (ORDER BY rank) AS place FROM (SELECT rank, shared, most_collectives FROM ranked WHERE is_short))
        GROUP BY true), '') AS message
FROM ranked
WHERE place = 1;
