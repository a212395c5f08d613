-- contents: 'threads', 'Which functions was each thread in?', 0
CREATE VIEW thread_symbols (
    -- One thread and a function that samples found it in.
    layer, layer_id,
    pid, -- Process id.
    tid, -- Thread id.
    symbol, -- The innermost frame's name.
    samples, -- How many samples.
    idle_samples -- How many of them are idle or blocked.
) AS
SELECT pid, tid, leaf, {sum(samples)}, {sum(idle_samples)}
FROM (
    SELECT t.pid, t.tid, n.samples, {idle_samples(n; t)} AS idle_samples,
        {leaf_name(n.stack_id)} AS leaf
    FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id
    WHERE n.layer_id = :layer)
GROUP BY pid, tid, leaf;
