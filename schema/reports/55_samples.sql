-- Both sections lead with the busiest process that is known, which one with a negative id is not.

-- section: threads
-- title: Threads, by samples
-- needs: samples
-- top: 12
SELECT pid, tid, name, samples, processors
FROM (
    SELECT *, total(samples) OVER (PARTITION BY pid) AS process_samples
    FROM (
        SELECT pid, tid, max(name) AS name, max(is_idle) AS is_idle, {sum(iif(is_idle IS NULL, 0, samples))} AS samples,
            group_concat(processor || ': ' || samples, ', ') AS processors
        FROM (
            SELECT pid, tid, name, is_idle, samples, NULL AS processor FROM thread_summary WHERE layer = :layer
            UNION ALL
            SELECT pid, tid, NULL, NULL, samples, processor FROM thread_processors WHERE layer = :layer
            ORDER BY pid, tid, samples DESC, processor)
        GROUP BY pid, tid))
WHERE samples > 0
    AND (NOT :brief OR coalesce(pid, tid, name) IS NOT NULL)
ORDER BY is_idle, pid < 0, process_samples DESC, pid, samples DESC, tid;

-- section: symbols
-- title: Top symbols of each thread
-- needs: samples
-- top: 12
-- note: These are sample counts, not CPU times or a critical path.
SELECT pid, tid, symbol, samples, 100.0 * samples / thread_samples AS percent
FROM (
    SELECT *,
        dense_rank() OVER (ORDER BY pid < 0, process_samples DESC, pid, thread_samples DESC, tid) AS thread_place,
        row_number() OVER (PARTITION BY pid, tid ORDER BY samples DESC, symbol) AS symbol_place
    FROM (
        SELECT *, total(samples) OVER (PARTITION BY pid) AS process_samples,
            total(samples) OVER (PARTITION BY pid, tid) AS thread_samples
        FROM (SELECT pid, tid, symbol, samples - idle_samples AS samples FROM thread_symbols WHERE layer = :layer)
        WHERE samples > 0))
WHERE thread_place <= :top AND symbol_place <= :top
    AND (NOT :brief OR coalesce(pid, tid) IS NOT NULL AND (SELECT unit FROM metrics WHERE layer = :layer AND is_default) = 'samples')
ORDER BY thread_place, symbol_place;
