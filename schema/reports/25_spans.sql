-- section: spans
-- title: Top spans by self time
-- needs: trace !ops
-- top: 10
-- note: Async spans count once where they overlap.
SELECT stable_name AS name, sum(count) AS count, {sum(self_ns - idle_ns - async_ns + async_covered_ns)} AS self_ns
FROM (SELECT *, {stable_name(name)} AS stable_name FROM name_totals WHERE layer_id = {layer_id(:layer)} AND activity IS NULL)
GROUP BY stable_name HAVING max(idle_ns) = 0 OR max(self_ns > idle_ns)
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
