-- What only a page's pictures draw.

-- section: path_categories
-- title: Critical path
-- needs: path
-- shown: page
SELECT category, duration_ns, 100 * duration_ns / total(duration_ns) OVER () AS percent, total(duration_ns) OVER () AS whole_ns
FROM (
    SELECT category, {sum(duration_ns)} AS duration_ns
    FROM path_totals
    WHERE layer_id = {layer_id(:layer)} AND aside IS NULL AND category <> 'unrecorded'
    GROUP BY category)
ORDER BY duration_ns DESC;

-- section: path_categories
-- title: Critical path, mean per layer
-- needs: path
-- scope: run
-- shown: page
SELECT category, duration_ns, 100 * duration_ns / total(duration_ns) OVER () AS percent, total(duration_ns) OVER () AS whole_ns
FROM (
    SELECT category, total(duration_ns) / (SELECT count(*) FROM layers WHERE run = :run) AS duration_ns
    FROM path_totals
    WHERE layer_id IN (SELECT id FROM layers WHERE run = :run) AND aside IS NULL AND category <> 'unrecorded'
    GROUP BY category)
ORDER BY duration_ns DESC;

-- section: figures
-- title: Headline figures
-- shown: page
SELECT name, unit, value, coalesce(remark, iif(devices > 1 AND is_of_devices, printf('summed over %d GPUs', devices), NULL)) AS remark
FROM (
    SELECT * FROM (
        SELECT name, unit, value, name IN ('GPU busy time', 'GPU span') AS is_of_devices, NULL AS remark
        FROM headlines WHERE layer = :layer AND value IS NOT NULL LIMIT 8)
    UNION ALL
    SELECT 'GPU idle', 'percent', 100 * total(idle_ns) / total(span_ns), 1, NULL FROM gpu_summary WHERE layer = :layer GROUP BY layer
    UNION ALL
    SELECT 'launches', 'count', sum(launches), 1, NULL FROM gpu_summary WHERE layer = :layer GROUP BY layer
    UNION ALL
    SELECT 'stalls', 'count', stalls, 0, iif(is_lower_bound, 'a lower bound', NULL) FROM stall_summary WHERE layer = :layer AND stalls
    UNION ALL
    SELECT 'longest', 'ns', 1000000 * max_ms, 0, NULL FROM stall_summary WHERE layer = :layer AND stalls
    UNION ALL
    SELECT 'capture length', 'ns', 1e9 * seconds, 0, NULL FROM layer_lengths WHERE layer = :layer AND seconds > 0)
CROSS JOIN (SELECT count(*) AS devices FROM gpu_summary WHERE layer = :layer)
WHERE value IS NOT NULL;

-- The parts add up to the span, so copies count only where no kernel ran.
-- section: gpu_parts
-- title: Where the GPU's time goes
-- needs: launches
-- shown: page
SELECT device, part, duration_ns, 100.0 * duration_ns / span_ns AS percent
FROM (
    SELECT g.device, g.span_ns, p.key, p.value AS part,
        CASE p.key
            WHEN 0 THEN g.compute_ns - g.overlap_ns WHEN 1 THEN g.overlap_ns WHEN 2 THEN g.communication_ns - g.overlap_ns
            WHEN 3 THEN g.busy_ns - g.compute_ns - g.communication_ns + g.overlap_ns ELSE g.idle_ns
        END AS duration_ns
    FROM gpu_summary g CROSS JOIN json_each('["compute", "compute and communication", "communication", "memory", "idle"]') p
    WHERE g.layer = :layer)
WHERE duration_ns > 0
ORDER BY device, key;

-- section: roofline
-- title: Roofline
-- needs: launches shapes
-- shown: page
-- top: 200
SELECT op_name, input_shapes, precision, calls, gpu_ns, flops_per_byte, tflop_per_s, limited_by, percent_of_peak, peak_tflop_per_s, peak_tb_per_s
FROM op_rates
WHERE layer = :layer AND gpu_ns > 0 AND flops_per_byte > 0
ORDER BY gpu_ns DESC, op_name, input_shapes, input_types;

-- section: memory_levels
-- title: Memory
-- needs: trace
-- shown: page
SELECT device_type, device, time_ns AS start_ns, highest_bytes, final_bytes, reserved_bytes
FROM memory_levels
WHERE layer = :layer
ORDER BY device_type, device, time_ns;

-- section: memory_parts
-- title: What held the memory at its peak
-- needs: trace
-- shown: page
SELECT device_type, device, iif(count(*) > 1, printf('%d others', count(*)), coalesce(op_name, 'no op') || coalesce(' at ' || frame, '')) AS holder,
    {sum(bytes)} AS bytes, 100 * total(bytes) / whole AS percent
FROM (
    SELECT *, min(7, row_number() OVER (own ORDER BY bytes DESC, op_name, frame)) AS place, total(bytes) OVER own AS whole
    FROM memory_holders WHERE layer = :layer AND bytes > 0
    WINDOW own AS (PARTITION BY device_type, device))
GROUP BY device_type, device, place
ORDER BY device_type, device, place;

-- A cell is the mean over its steps and repeats, of the slowest of its ranks. There are about 20,000 at most.
-- section: rank_steps
-- title: Ranks by step
-- needs: steps other_ranks
-- scope: run
-- shown: page
WITH figures AS MATERIALIZED (
    SELECT l.rank, own.step, avg(own.work_ns) AS work_ns, avg(own.step_ns) AS step_ns, avg(own.gpu_busy_ns) AS gpu_busy_ns
    FROM (
        SELECT layer_id, step, NULL AS work_ns, step_ns, gpu_busy_ns
        FROM step_summary WHERE layer_id IN (SELECT id FROM layers WHERE run = :run)
        UNION ALL
        SELECT layer_id, step, total(duration_ns) FILTER (WHERE category <> 'communication'), NULL, NULL
        FROM path_totals WHERE layer_id IN (SELECT id FROM layers WHERE run = :run) AND step IS NOT NULL
        GROUP BY layer_id, step) own
    CROSS JOIN layers l ON l.id = own.layer_id
    WHERE l.rank IS NOT NULL
    GROUP BY l.rank, own.step),
sizes AS (SELECT count(DISTINCT rank) AS ranks, count(DISTINCT step) AS steps FROM figures),
binned AS (
    SELECT *, (dense_rank() OVER (ORDER BY rank) - 1) * min(ranks, 1024) / ranks AS rank_bin,
        (dense_rank() OVER (ORDER BY step) - 1) * min(steps, 200, 20000 / min(ranks, 1024)) / steps AS step_bin
    FROM sizes CROSS JOIN figures),
cells AS (
    SELECT rank_bin, step_bin, min(min(rank)) OVER of_ranks AS rank, max(max(rank)) OVER of_ranks AS last_rank,
        min(min(step)) OVER of_steps AS step, max(max(last_step)) OVER of_steps AS last_step,
        round(max(work_ns)) AS work_ns, round(max(step_ns)) AS step_ns, round(max(gpu_busy_ns)) AS gpu_busy_ns
    FROM (
        SELECT rank, rank_bin, step_bin, min(step) AS step, max(step) AS last_step,
            avg(work_ns) AS work_ns, avg(step_ns) AS step_ns, avg(gpu_busy_ns) AS gpu_busy_ns
        FROM binned GROUP BY rank, step_bin)
    GROUP BY rank_bin, step_bin
    WINDOW of_ranks AS (PARTITION BY rank_bin), of_steps AS (PARTITION BY step_bin)),
measured AS (
    SELECT cells.*, m.key AS measure, CASE m.key WHEN 0 THEN work_ns WHEN 1 THEN step_ns ELSE gpu_busy_ns END AS ns
    FROM cells CROSS JOIN json_each('[0, 1, 2]') m)
SELECT rank, last_rank, step, last_step, work_ns, step_ns, gpu_busy_ns, max(iif(measure = 0, percent, NULL)) AS work_percent,
    max(iif(measure = 1, percent, NULL)) AS step_percent, max(iif(measure = 2, percent, NULL)) AS gpu_busy_percent
FROM (
    SELECT *, round(100 * ns / {median(ns)} OVER (PARTITION BY step_bin, measure, ns IS NULL) - 100, 1) AS percent
    FROM (SELECT *, {ranked(step_bin, measure, ns IS NULL; ns)} FROM measured))
GROUP BY rank_bin, step_bin
ORDER BY rank_bin, step_bin;

-- Each rank's most unusual layer. A page that cannot hold them all takes those that are slow, in most steps or in one.
-- section: rank_layers
-- title: The layers of the ranks
-- needs: other_ranks
-- scope: run
-- shown: page
SELECT layer_id,
    rank IN (SELECT rank FROM ({run_stragglers(:run)}) WHERE place = 1 AND awaited > 0)
        OR row_number() OVER (ORDER BY usual DESC, rank) <= 4 OR row_number() OVER (ORDER BY most DESC, rank) <= 4 AS is_slow,
    rank, layer
FROM (
    SELECT l.id AS layer_id, l.name AS layer, l.rank, own.usual, max(coalesce(own.most, 0)) AS most
    FROM layers l LEFT JOIN (
        SELECT layer_id, avg(excess) AS usual, max(excess) AS most
        FROM (
            SELECT layer_id, total(duration_ns) / avg(total(duration_ns)) OVER (PARTITION BY step) AS excess
            FROM path_totals
            WHERE layer_id IN (SELECT id FROM layers WHERE run = :run) AND step IS NOT NULL AND category <> 'communication'
            GROUP BY layer_id, step)
        GROUP BY layer_id) own ON own.layer_id = l.id
    WHERE l.run = :run AND l.rank IS NOT NULL
    GROUP BY l.rank)
ORDER BY rank;
