-- contents: 'comparing', 'What did each kernel, op, span or function cost, in any format?', 1
CREATE VIEW costs (
    -- One kind and name, in any format. Names are the same from run to run: steps lose their number,
    -- and Python's " at 0x..." is dropped.
    layer, layer_id,
    kind, -- kernel, op_gpu, op_cpu (self time), interval (self time), stage, symbol or stall.
    name, -- The kernel, op, span, encoder (first..last/dispatches) or innermost function.
    unit, -- ns or samples.
    count, -- How many launches, calls, spans, samples or stall reports.
    total, -- Their cost, in that unit.
    idle_total -- The part of it that is idle; see tracks.is_idle.
) AS
SELECT kind, stable_name, iif(kind = 'symbol', 'samples', 'ns'), {sum(count)}, {sum(total)}, {sum(idle_total)}
FROM (
    SELECT kind, count, total, idle_total,
        {stable_name(name)} AS stable_name
    FROM (
        SELECT iif(activity IS NULL, 'interval', 'kernel') AS kind, name, count, self_ns AS total, idle_ns AS idle_total
        FROM name_totals WHERE layer_id = :layer
        UNION ALL

        SELECT 'op_gpu', name, calls, gpu_time_ns, 0 FROM ops WHERE layer_id = :layer AND gpu_time_ns > 0
        UNION ALL
        SELECT 'op_cpu', name, calls, self_cpu_time_ns, 0 FROM ops WHERE layer_id = :layer
        UNION ALL
        SELECT 'stage', name, count, total_ns, 0 FROM _stage_costs WHERE layer_id = :layer
        UNION ALL
        SELECT iif(is_stall, 'stall', 'symbol'), leaf, count, weight * iif(is_stall, 1000000, 1), idle_weight
        FROM _stack_weights WHERE layer_id = :layer)
    LIMIT -1)
GROUP BY kind, stable_name;
