-- section: run
-- title: Run
-- scope: run
SELECT group_concat(DISTINCT format) AS format, count(*) AS layers, count(DISTINCT repeat) AS repeats,
    nullif(count(DISTINCT rank), 0) || coalesce(' of ' || max(json_extract(metadata, '$.distributedInfo.world_size')), '') AS ranks
FROM layers
WHERE run = :run;

-- section: headlines
-- title: Headline figures, over its layers
-- scope: run
SELECT name, count(*) AS layers, unit, avg(value) AS mean, min(value) AS min, max(value) AS max

FROM headlines
WHERE layer_id IN (SELECT id FROM layers WHERE run = :run)
GROUP BY name
ORDER BY name <> 'step time', name;

-- section: critical_path
-- title: Critical path, mean per layer
-- needs: path
-- scope: run
-- top: 8
SELECT category, name, total(duration_ns) / (SELECT count(*) FROM layers WHERE run = :run) AS duration_ns,
    100 * total(duration_ns) / total(total(duration_ns)) OVER () AS percent
FROM critical_path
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
    WHERE layer_id IN (SELECT id FROM layers WHERE run = :run)
    GROUP BY kind, name, unit)
WHERE place <= :top AND mean > 0 AND NOT (has_ops AND kind = 'interval')
ORDER BY kind <> 'op_gpu', kind, place;

-- section: ranks
-- title: Ranks side by side, mean of the repeats
-- needs: launches other_ranks
-- scope: run
-- top: 16
-- note: The rank that joins a collective last spends least time in it. Wait is how much longer this rank spent, over those matched with another rank's.
SELECT rank, device, avg(compute_ns) AS compute_ns, avg(communication_ns) AS communication_ns, avg(idle_ns) AS idle_ns,
    avg(wait_ns) AS wait_ns, avg(others_wait_for_it) AS others_wait_for_it, avg(matched) AS matched, avg(unmatched) AS unmatched
FROM rank_summary
WHERE layer_id IN (SELECT id FROM layers WHERE run = :run)
GROUP BY rank, device
ORDER BY others_wait_for_it DESC, rank, device;

-- section: import_notes
-- title: Import notes
-- scope: run
SELECT n.code, count(*) AS layers, sum(n.count) AS count, min(n.message) AS message
FROM layers l JOIN import_notes n ON n.layer_id = l.id
WHERE l.run = :run
GROUP BY n.code
ORDER BY min(n.id);
