-- Waits are left out: they are an effect of the straggler, not a cause.
-- section: straggler_costs
-- title: What that rank spent longer on than the median rank
-- needs: launches other_ranks
-- scope: run
-- top: 5
WITH of_ranks AS (
    SELECT l.rank, c.kind, c.name, total(c.total_ns) / l.repeats AS ns, l.ranks
    FROM (
        SELECT id, rank, count(*) OVER (PARTITION BY rank) AS repeats, (SELECT count(DISTINCT rank) FROM layers WHERE run = :run) AS ranks
        FROM layers WHERE run = :run AND rank IS NOT NULL) l
    CROSS JOIN call_costs c ON c.layer_id = l.id
    WHERE c.nature IS NOT 'echo'
        AND (c.kind IN ('op_gpu', 'op_cpu') OR c.caller IS NULL AND c.kind = 'kernel' OR c.kind = 'interval' AND c.caller IS NOT NULL)
    GROUP BY l.rank, c.kind, c.name)
SELECT rank, kind, name, own_ns, median_rank_ns, own_ns - median_rank_ns AS longer_ns
FROM (
    -- A rank that lacks a name has none of it, and comes before those that have.
    SELECT straggler AS rank, kind, name, total(ns) FILTER (WHERE rank = straggler) AS own_ns,
        total(ns) FILTER (WHERE position + ranks - size = (ranks + 1) / 2) AS median_rank_ns
    FROM (SELECT rank AS straggler FROM ({run_stragglers(:run)}) WHERE place = 1 AND awaited > 0)
    CROSS JOIN (SELECT *, {ranked(kind, name; ns)} FROM of_ranks)
    GROUP BY kind, name)
WHERE own_ns > 1.01 * median_rank_ns
ORDER BY longer_ns DESC, kind, name;

-- section: run
-- title: Run
-- scope: run
SELECT group_concat(DISTINCT format) AS format, count(*) AS layers, count(DISTINCT repeat) AS repeats,
    nullif(count(DISTINCT rank), 0) || coalesce(' of ' || max(json_extract(metadata, '$.distributedInfo.world_size')), '') AS ranks
FROM layers
WHERE run = :run;

-- section: headlines
-- title: Headline figures, over its ranks or repeats
-- scope: run
SELECT name, sum(layers) AS layers, unit, avg(value) AS mean, min(value) AS min, max(median) AS median, max(value) AS max,
    group_concat(iif(is_outlier AND place <= 2, member || iif(median > 0, printf(' (%+.0f%%)', 100 * (value - median) / median), ''), NULL), ', ')
        || iif(sum(is_outlier) > 2, printf(' and %d more', sum(is_outlier) - 2), '') AS outliers
FROM (
    SELECT *, row_number() OVER (PARTITION BY name, unit ORDER BY is_outlier DESC, abs(value - median) DESC, member) AS place
    FROM ({run_spread(:run)}))
GROUP BY name, unit
HAVING max(is_headline) OR max(value) > 0
ORDER BY name <> 'step time', NOT max(is_headline), name;

-- section: critical_path
-- title: Critical path, mean per layer
-- needs: path
-- scope: run
-- top: 8
SELECT category, name, total(duration_ns) / (SELECT count(*) FROM layers WHERE run = :run) AS duration_ns,
    100 * total(duration_ns) / total(total(duration_ns)) OVER () AS percent
FROM path_totals
WHERE layer_id IN (SELECT id FROM layers WHERE run = :run)
GROUP BY category, name
ORDER BY duration_ns DESC, name, category;

-- section: costs
-- title: Top costs of each kind, mean per layer
-- scope: run
-- top: 5
-- note: A name counts as 0 in a layer that lacks it. --each prints the report of every layer.
SELECT kind, name, layers, count, unit, mean, least AS min, most AS max

FROM (
    SELECT kind, name, unit, count(*) AS layers, total(count) / size AS count, total(total - idle_total) / size AS mean,
        iif(count(*) < size, 0, min(total - idle_total)) AS least, max(total - idle_total) AS most,
        row_number() OVER (PARTITION BY kind ORDER BY total(total - idle_total) DESC, name) AS place,
        max(kind = 'op_cpu') OVER () AS has_ops
    FROM (SELECT count(*) AS size FROM layers WHERE run = :run) CROSS JOIN costs
    WHERE layer_id IN (SELECT id FROM layers WHERE run = :run) AND kind <> 'symbol'
    GROUP BY kind, name, unit)
WHERE place <= :top AND mean > 0 AND NOT (has_ops AND kind = 'interval')
ORDER BY kind <> 'op_gpu', kind, place;

-- section: ranks
-- title: Ranks side by side, least waiting first, mean of the repeats
-- needs: launches other_ranks
-- scope: run
-- top: 8
-- note: The rank that joins a collective last spends least time in it. Wait is how much longer this rank spent, over those that it shares with the others.
SELECT rank, device, avg(compute_ns) AS compute_ns, avg(communication_ns) AS communication_ns, avg(idle_ns) AS idle_ns,
    avg(wait_ns) AS wait_ns, avg(others_wait_for_it) AS others_wait_for_it, avg(matched) AS matched, avg(unmatched) AS unmatched,
    iif(max(is_short), 'short', NULL) AS trace
FROM rank_summary
WHERE run = :run
GROUP BY rank, device
ORDER BY others_wait_for_it DESC, avg(wait_ns) NULLS LAST, rank, device;

-- section: import_notes
-- title: Import notes
-- scope: run
SELECT n.code, count(*) AS layers, sum(n.count) AS count, min(n.message) AS message
FROM layers l JOIN import_notes n ON n.layer_id = l.id
WHERE l.run = :run
GROUP BY n.code
ORDER BY min(n.id);
