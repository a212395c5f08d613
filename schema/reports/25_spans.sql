-- section: spans
-- title: Top spans by self time
-- needs: trace !ops
-- top: 10
SELECT name, count, total - idle_total AS self_ns
FROM costs
WHERE layer = :layer AND kind = 'interval' AND (idle_total = 0 OR total > idle_total)
ORDER BY self_ns DESC, name;

-- section: threads
-- title: Threads
-- needs: nested_spans
-- top: 5
SELECT pid, tid, name, intervals, busy_ns
FROM thread_summary
WHERE layer = :layer AND intervals > 0 AND NOT is_idle
    AND (NOT :brief OR NOT (SELECT launches FROM layer_contents WHERE layer = :layer))
ORDER BY busy_ns DESC, pid, tid;
