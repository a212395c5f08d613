-- formats: etw xctrace
-- Both sections lead with the busiest real process: ETW gives the idle thread pid 0, and unknown processes -1.

-- section: threads
-- title: Threads
-- top: 12
SELECT pid, tid, name, samples, processors
FROM (
    SELECT pid, tid, name, samples, sum(samples) OVER (PARTITION BY pid) AS process_samples
    FROM thread_summary
    WHERE layer = :layer AND samples > 0
        AND pid = :pid
) t
LEFT JOIN (
    SELECT pid AS of_pid, tid AS of_tid, group_concat(processor || ': ' || samples, ', ') AS processors
    FROM (SELECT * FROM thread_processors WHERE layer = :layer ORDER BY samples DESC, processor)
    GROUP BY pid, tid
) ON of_pid IS pid AND of_tid IS tid
ORDER BY pid > 0 DESC, process_samples DESC, pid, samples DESC, tid;

-- section: symbols
-- title: Top symbols of each thread
-- top: 12
-- note: These are sample counts, not CPU times or a critical path.
SELECT pid, tid, symbol, samples, 100.0 * samples / thread_samples AS percent
FROM (
    SELECT *,
        dense_rank() OVER (ORDER BY pid > 0 DESC, process_samples DESC, pid, thread_samples DESC, tid) AS thread_place,
        row_number() OVER (PARTITION BY pid, tid ORDER BY samples DESC, symbol) AS symbol_place
    FROM (
        SELECT *, sum(samples) OVER (PARTITION BY pid) AS process_samples,
            sum(samples) OVER (PARTITION BY pid, tid) AS thread_samples
        FROM thread_symbols
        WHERE layer = :layer
            AND pid = :pid
    ))
WHERE thread_place <= :top AND symbol_place <= :top
ORDER BY thread_place, symbol_place;
