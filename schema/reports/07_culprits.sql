-- A capture may have several metrics, so say which one the figures below are in.
-- section: weighing
-- title: The metric of the stacks
-- needs: samples
-- shown: sentences
SELECT metric, unit, total, 'metrics' AS evidence,
    printf('The metric is %s: %s in all.%s%s', metric, {amount_text(total; unit)},
        coalesce(' Samples count ' || counted || '.', ''), coalesce(' --metric also takes ' || others || '.', '')) AS message
FROM (
    SELECT m.name AS metric, m.unit, (SELECT total FROM metrics WHERE layer_id = l.id AND metric = m.name) AS total,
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
{brief_path(:brief; {hot_path({layer_id(:layer)}; :metric)})};

-- section: hot_path
-- title: Hot path, from the root down, mean per layer
-- scope: run
-- top: 256
{brief_path(:brief;
    SELECT call.key AS depth, json_extract(call.value, '$[0]') AS symbol, m.unit, json_extract(call.value, '$[1]') AS total,
        100.0 * json_extract(call.value, '$[1]') / m.whole AS percent
    FROM (SELECT * FROM ({shown_metrics(:layer; :summed; :spellings)}) LIMIT 1) m CROSS JOIN json_each(:hot_path) call)};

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
-- scope: layer run
-- top: 10
SELECT symbol, unit, total, self, 100.0 * total / whole AS percent
FROM (SELECT *, max(total > self) OVER () AS has_callers FROM ({shown_functions(:layer; :summed; :spellings)}))
WHERE total <> 0
    AND (NOT :brief OR has_callers)
ORDER BY abs(total) DESC, depth DESC, symbol;

-- section: leaf_functions
-- title: Functions by self
-- needs: samples
-- scope: layer run
-- top: 10
SELECT symbol, unit, self, total, 100.0 * self / whole AS percent
FROM ({shown_functions(:layer; :summed; :spellings)})
WHERE self <> 0
ORDER BY abs(self) DESC, symbol;

-- section: binaries
-- title: Binaries
-- needs: samples
-- top: 10
-- brief: 4
SELECT t.module, m.unit, t.self, t.total, 100.0 * t.self / m.whole AS percent
FROM ({shown_metrics(:layer; :summed; :spellings)}) m CROSS JOIN _module_totals t ON t.layer_id = m.layer_id AND t.metric_id = m.id
WHERE t.module IS NOT NULL AND t.total <> 0
ORDER BY abs(t.self) DESC, abs(t.total) DESC, t.module;
