-- contents: 'threads', 'Which CPUs did each thread run on?', 0
CREATE VIEW thread_processors (
    -- One thread and a CPU that samples found it on.
    layer, layer_id,
    pid, -- Process id.
    tid, -- Thread id.
    processor, -- The CPU; NULL if the samples do not say.
    samples -- How many samples.
) AS
SELECT t.pid, t.tid, n.processor, {sum(n.samples)}
FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id
WHERE n.layer_id = :layer
GROUP BY t.pid, t.tid, n.processor;
