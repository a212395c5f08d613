CREATE VIEW costs (
    -- One kind and name, in any format. Names are the same from run to run: steps lose their number,
    -- and Python's " at 0x..." is dropped.
    layer, layer_id,
    kind, -- kernel, op_gpu, op_cpu (self time), interval (self time), stage, symbol or stall.
    name, -- The kernel, op, span, encoder (first..last/dispatches) or innermost function.
    unit, -- ns or samples.
    count, -- How many launches, calls, spans, samples or stall reports.
    total, -- Their cost, in that unit.
    idle_total -- The part of it that is no work: Windows' idle thread, or PyTorch's span of its own recording.
) AS
SELECT l.name, l.id, {0}, {1}, iif({0} = 'symbol', 'samples', 'ns'), {2}, {3}, {4}
FROM layers l CROSS JOIN json_each((SELECT json_group_array(json_array(kind, stable_name, count, total, idle_total)) FROM (
    SELECT kind, {stable_name} AS stable_name, sum(count) AS count, sum(total) AS total, sum(idle_total) AS idle_total
    FROM (
        SELECT iif(activity IS NULL, 'interval', 'kernel') AS kind, name, count, self_ns AS total,
            iif(category = 'Trace' AND name GLOB 'PyTorch Profiler*', self_ns, 0) AS idle_total
        FROM name_totals WHERE layer_id = l.id
        UNION ALL
        SELECT 'op_gpu', op_name, calls, gpu_ns, 0 FROM op_summary WHERE layer_id = l.id AND gpu_ns > 0
        UNION ALL
        SELECT 'op_cpu', op_name, calls, self_cpu_ns, 0 FROM op_summary WHERE layer_id = l.id
        UNION ALL
        SELECT 'stage', first_kernel || '..' || last_kernel || '/' || dispatches, 1, duration_ns, 0
        FROM stages WHERE layer_id = l.id
        UNION ALL
        SELECT iif(l.format = 'stalls', 'stall', 'symbol'), leaf, count, weight * iif(l.format = 'stalls', 1000000, 1), idle_weight
        FROM _stack_weights WHERE layer_id = l.id)
    GROUP BY kind, stable_name))) packed;

CREATE VIEW layer_diff (
    -- One kind and name, for an ordered pair of different layers. Filter on both layers.
    base_layer, -- The layer to compare against.
    new_layer, -- The layer to judge.
    kind, -- As in costs.
    name, -- As in costs.
    unit, -- ns or samples.
    base_count, -- Its count in the base layer; 0 if it is not there.
    new_count, -- Its count in the new layer, likewise.
    base_total, -- Its cost in the base layer, likewise.
    new_total, -- Its cost in the new layer, likewise.
    delta, -- new_total less base_total.
    ratio, -- new_total over base_total; NULL if that is 0.
    presence -- both, added or removed.
) AS
SELECT base.name, new.name, {0}, {1}, {2}, {3}, {4}, {5}, {6}, {6} - {5}, 1.0 * {6} / {5}, {7}
FROM layers base CROSS JOIN layers new ON new.id <> base.id CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(
        kind, name, unit, sum(count * NOT is_new), sum(count * is_new), sum(total * NOT is_new), sum(total * is_new),
        CASE WHEN min(is_new) THEN 'added' WHEN max(is_new) THEN 'both' ELSE 'removed' END) AS fields
    FROM (SELECT kind, name, unit, count, total, layer_id = new.id AS is_new FROM costs WHERE layer_id IN (base.id, new.id))
    GROUP BY kind, name))) packed;

CREATE VIEW headlines (
    -- One of the few figures that sum up a layer. Comparisons lead with them.
    layer, layer_id,
    name, -- What it measures.
    unit, -- ns or samples.
    count, -- How many steps, launches, spans, frames, samples or stalls it rests on.
    value, -- The figure, in that unit.
    is_total -- 1 if it grows with the length of the capture; 0 for a mean or percentile.
) AS
SELECT layer, layer_id, 'step time', 'ns', count(*), avg(wall_ns), 0 FROM step_summary GROUP BY layer_id, layer
UNION ALL
SELECT layer, layer_id, column1, 'ns', sum(launches), sum(iif(column1 = 'GPU span', span_ns, busy_ns)), 1
FROM gpu_summary CROSS JOIN (VALUES ('GPU busy time'), ('GPU span'))
GROUP BY layer_id, layer, column1
UNION ALL
SELECT name, id, 'traced time', 'ns', 1, coalesce(end_ns - start_ns, 0), 1
FROM layers l
WHERE format = 'chrome' AND NOT EXISTS (SELECT 1 FROM steps WHERE layer_id = l.id)
    AND NOT EXISTS (SELECT 1 FROM launches WHERE layer_id = l.id)
UNION ALL
SELECT l.name, l.id, iif({0} = 'metal-gpu-intervals', 'GPU', {0}) || ' covered time', 'ns', {1}, {2}, 1
FROM layers l CROSS JOIN json_each((SELECT json_group_array(fields) FROM (
    SELECT json_array(category, count(*), sum(max(0, end_ns - max(start_ns, coalesce(reach, start_ns))))) AS fields
    FROM (
        SELECT category, start_ns, start_ns + duration_ns AS end_ns,
            max(start_ns + duration_ns) OVER (PARTITION BY category ORDER BY start_ns
                ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach
        FROM tracks t CROSS JOIN _intervals i ON i.layer_id = l.id AND i.track_id = t.id
        WHERE t.layer_id = l.id AND coalesce(t.gpu_state, 'Active') = 'Active')
    GROUP BY category))) packed
WHERE l.format = 'xctrace'
UNION ALL
SELECT layer, layer_id, column1, 'ns', command_buffers, round(1e6 * iif(column1 = 'stage covered time', covered_ms, gpu_ms)), 1
FROM stage_summary CROSS JOIN (VALUES ('stage covered time'), ('command buffer GPU time'))
UNION ALL
-- Process ids change from run to run, so the process with the most frames of a kind speaks for it.
SELECT layer, layer_id, 'frame ' || column1 || ' (' || coalesce(kind, '') || ')', 'ns', max(intervals),
    round(1e6 * CASE column1 WHEN 'p50' THEN p50_ms WHEN 'p95' THEN p95_ms ELSE p99_ms END), 0
FROM frame_summary CROSS JOIN (VALUES ('p50'), ('p95'), ('p99'))
WHERE p50_ms IS NOT NULL
GROUP BY layer_id, layer, kind, column1
UNION ALL
SELECT w.layer, w.layer_id, 'busy samples', 'samples', sum(weight - idle_weight), sum(weight - idle_weight), 1
FROM _stack_weights w CROSS JOIN layers l ON l.id = w.layer_id
WHERE l.format <> 'stalls'
GROUP BY w.layer_id, w.layer
UNION ALL
SELECT layer, layer_id, 'stalled time', 'ns', stalls, total_ms * 1000000, 1 FROM stall_summary;

CREATE VIEW layer_lengths (
    -- How long a layer is, in each unit that `tsdb compare --per` divides by. NULL where it has none.
    layer, layer_id,
    steps, -- Profiler steps.
    seconds, -- The recording's length if known, else the longest sample window, else first time to last.
    frames, -- Frame intervals of the kind Present, or else of the most frequent kind.
    command_buffers -- Metal command buffers.
) AS
SELECT
    l.name, l.id,
    (SELECT nullif(count(*), 0) FROM steps WHERE layer_id = l.id),
    nullif(CASE l.format
        WHEN 'etw' THEN (SELECT max(seconds) FROM sample_windows WHERE layer_id = l.id)
        WHEN 'xctrace' THEN coalesce(json_extract(l.metadata, '$.duration_seconds'), (l.end_ns - l.start_ns) / 1e9)
        ELSE (l.end_ns - l.start_ns) / 1e9
    END, 0),
    (SELECT intervals FROM frame_summary WHERE layer_id = l.id ORDER BY kind IS 'Present' DESC, intervals DESC),
    nullif(CASE l.format
        WHEN 'metal' THEN (SELECT count(*) FROM command_buffers WHERE layer_id = l.id)
        WHEN 'xctrace' THEN (SELECT count(DISTINCT command_buffer) FROM _intervals WHERE layer_id = l.id)
    END, 0)
FROM layers l;

CREATE VIEW _stable_names (
    -- One name of intervals or launches, and what costs calls it.
    layer, layer_id, name, stable_name
) AS
SELECT layer, layer_id, name, {stable_name}
FROM (SELECT l.name AS layer, l.id AS layer_id, n.name FROM layers l CROSS JOIN name_totals n ON n.layer_id = l.id);

CREATE VIEW layer_contents (
    -- What a layer has.
    layer, layer_id,
    events -- 1 if it has any record at all.
) AS
SELECT l.name, l.id,
    EXISTS (SELECT 1 FROM name_totals WHERE layer_id = l.id) OR EXISTS (SELECT 1 FROM sample_totals WHERE layer_id = l.id)
    OR EXISTS (SELECT 1 FROM stages WHERE layer_id = l.id) OR EXISTS (SELECT 1 FROM stalls WHERE layer_id = l.id)
FROM layers l;
