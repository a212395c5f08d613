-- A capture may have several metrics, so say which one the figures below are in.
-- section: weighing
-- title: The metric of the stacks
-- needs: samples
-- shown: sentences
SELECT metric, unit, total, 'metrics' AS evidence,
    printf('The metric is %s: %s in all.%s%s', metric, {amount_text(total; unit)},
        coalesce(' Samples count ' || counted || '.', ''), coalesce(' --metric also takes ' || others || '.', '')) AS message
FROM (
    SELECT m.name AS metric, m.unit, (SELECT {sum(weight)} FROM ({shown_weights(:layer; :metric)})) AS total,
        iif(has.trace, NULL, json_extract(l.metadata, '$.samples_count')) AS counted,
        (SELECT group_concat(name, ', ') FROM sample_metrics WHERE layer_id = l.id AND id <> m.id) AS others
    FROM layers l JOIN layer_contents has ON has.layer_id = l.id JOIN sample_metrics m ON m.layer_id = l.id
    WHERE l.name = :layer AND {is_chosen(m; :metric)})
WHERE (metric <> 'samples' OR others IS NOT NULL)
    AND (NOT :brief OR metric NOT IN ('time', unit))
ORDER BY metric;

-- section: hot_path
-- title: Hot path, from the root down
-- needs: stacks
-- top: 256
SELECT depth, symbol, unit, total, percent
FROM (
    SELECT *, count(*) OVER () AS size, percent - lead(percent, 1, 0) OVER (ORDER BY depth) AS lost_percent
    FROM ({hot_path({shown_weights(:layer; :metric)})}))
WHERE NOT :brief OR size <= 16 OR depth < 2 OR depth >= size - 6 OR lost_percent >= 2
ORDER BY depth;

-- section: slow_moments
-- title: Worst slow moments, and what ran during them
-- needs: moments
-- top: 10
-- brief: 5
SELECT kind, name, pid, tid, start_ns, duration_ns, samples, top_symbol, hot_function
FROM slow_moments
WHERE layer = :layer
ORDER BY duration_ns DESC, start_ns;

-- section: functions
-- title: Functions by total, with what they call
-- needs: stacks
-- top: 10
SELECT name AS symbol, unit, total, self, percent
FROM (
    SELECT f.*, m.unit, 100.0 * f.total / {whole_weight({shown_weights(:layer; :metric)})} AS percent, max(f.total > f.self) OVER () AS has_callers
    FROM ({function_totals({shown_weights(:layer; :metric)}; frame; frame.function)}) f CROSS JOIN sample_metrics m ON m.id = f.part)
WHERE total <> 0
    AND (NOT :brief OR has_callers)
ORDER BY abs(total) DESC, depth DESC, name;

-- section: leaf_functions
-- title: Functions by self
-- needs: samples
-- top: 10
SELECT f.name AS symbol, m.unit, f.self, f.total, 100.0 * f.self / {whole_weight({shown_weights(:layer; :metric)})} AS percent
FROM ({function_totals({shown_weights(:layer; :metric)}; frame; frame.function)}) f CROSS JOIN sample_metrics m ON m.id = f.part
WHERE f.self <> 0
ORDER BY abs(f.self) DESC, f.name;

-- section: binaries
-- title: Binaries
-- needs: samples
-- top: 10
-- brief: 4
SELECT module, unit, self, total, percent
FROM (
    SELECT f.name AS module, m.unit, f.self, f.total, 100.0 * f.self / {whole_weight({shown_weights(:layer; :metric)})} AS percent
    FROM ({function_totals({shown_weights(:layer; :metric)}; frame; frame.module)}) f CROSS JOIN sample_metrics m ON m.id = f.part)
WHERE module IS NOT NULL AND total <> 0
ORDER BY abs(self) DESC, abs(total) DESC, module;
