-- formats: chrome

-- section: spans
-- title: Top spans by self time
-- top: 10
-- when: NOT EXISTS (SELECT 1 FROM ops WHERE layer_id = layers.id)
SELECT name, count, total AS self_ns
FROM costs
WHERE layer = :layer AND kind = 'interval'
ORDER BY total DESC, name;

-- section: threads
-- title: Threads
-- top: 5
SELECT pid, tid, name, intervals, busy_ns
FROM thread_summary
WHERE layer = :layer
    AND pid = :pid
ORDER BY busy_ns DESC, pid, tid;
