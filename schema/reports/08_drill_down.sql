-- section: callers
-- title: Callers
-- asked by: callers
-- if empty: Nothing calls that function here.
-- scope: layer run
-- top: 20
SELECT e.caller, e.callee, m.unit, sum(e.total / m.parts) AS total, 100.0 * sum(e.total / m.parts) / m.whole AS percent
FROM ({shown_metrics(:layer; :summed; :spellings)}) m
CROSS JOIN call_edges e ON e.layer_id = m.layer_id AND e.metric = m.name
WHERE {is_named(e.callee; :callers)}
GROUP BY e.caller, e.callee
ORDER BY abs(sum(e.total / m.parts)) DESC, e.caller, e.callee;

-- section: callees
-- title: Callees
-- asked by: callees
-- if empty: That function calls nothing here.
-- scope: layer run
-- top: 20
SELECT e.caller, e.callee, m.unit, sum(e.total / m.parts) AS total, 100.0 * sum(e.total / m.parts) / m.whole AS percent
FROM ({shown_metrics(:layer; :summed; :spellings)}) m
CROSS JOIN call_edges e ON e.layer_id = m.layer_id AND e.metric = m.name
WHERE {is_named(e.caller; :callees)}
GROUP BY e.caller, e.callee
ORDER BY abs(sum(e.total / m.parts)) DESC, e.caller, e.callee;

-- section: lines
-- title: Lines, by self
-- asked by: lines
-- if empty: No stack ends in that function here.
-- scope: layer run
-- top: 20
-- note: Lines are known only if the capture has them: perf script takes -F +srcline.
SELECT s.symbol, s.file, s.line, m.unit, sum(s.self / m.parts) AS self, 100.0 * sum(s.self / m.parts) / m.whole AS percent
FROM ({shown_metrics(:layer; :summed; :spellings)}) m
CROSS JOIN line_summary s ON s.layer_id = m.layer_id AND s.metric = m.name
WHERE {is_named(s.symbol; :lines)}
GROUP BY s.symbol, s.file, s.line
ORDER BY abs(sum(s.self / m.parts)) DESC, s.symbol, s.file, s.line;
