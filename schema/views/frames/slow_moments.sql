-- contents: 'frames', 'What ran during each hang, hitch or slow frame?', 0
-- summaries: keep its rows if it has moments
CREATE VIEW slow_moments (
    -- One hang, hitch, or frame of over twice its kind's median, with what ran during it.
    -- The samples are the layer's own, or else those of another export of the same recording.
    layer, layer_id,
    kind, -- hang, hitch or frame.
    pid, -- Process id.
    tid, -- Thread id, if it names one.
    start_ns, -- Start, in ns.
    duration_ns, -- Length, in ns.
    samples, -- The busy samples during it, on its thread or else in its process.
    top_symbol, -- Their commonest leaf.
    hot_function, -- The deepest function with over half of what ran more than usual; on one thread, or if nothing did, of all that ran.
    name, -- The type of hang, or the kind of frame.
    owner, -- The same among the program's own functions.
    late_ns -- Its length, less a frame's median, in ns.
) AS
WITH moments AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY start_ns, duration_ns, kind, pid, tid, name) AS part, kind, pid, tid, start_ns, duration_ns, name, late_ns
    FROM _moments WHERE layer_id = :layer),
sampled (id) AS MATERIALIZED (
    SELECT peer.id FROM layers own CROSS JOIN layers peer
    WHERE own.id = :layer AND iif(peer.id = own.id OR (peer.run IS own.run AND peer.repeat IS own.repeat
            AND (peer.recording = own.recording OR (peer.run = own.run AND peer.rank IS own.rank AND peer.format = own.format))),
        EXISTS (SELECT 1 FROM sample_totals n WHERE n.layer_id = peer.id), 0)
    ORDER BY peer.id <> own.id, NOT EXISTS (SELECT 1 FROM frames f WHERE f.layer_id = peer.id AND f.symbol IS NOT NULL), peer.id LIMIT 1),
-- Samples are stored in order of time, so one sweep over blocks of them finds the ids that each moment can reach.
_blocks AS MATERIALIZED (
    SELECT min(s.id) AS first_id, max(s.id) AS last_id, min(s.time_ns) AS first_ns, max(s.time_ns) AS last_ns
    FROM samples s
    WHERE s.layer_id = (SELECT id FROM sampled)
    GROUP BY s.id >> 3),
reaches AS (
    SELECT * FROM (
        SELECT part, pid, tid, start_ns, end_ns,
            min(first_id) OVER (ORDER BY iif(part IS NULL, end_ns, start_ns) DESC) AS first_id,
            max(last_id) OVER (ORDER BY iif(part IS NULL, start_ns, end_ns)) AS last_id
        FROM (
            SELECT part, pid, tid, start_ns, start_ns + duration_ns AS end_ns, NULL AS first_id, NULL AS last_id FROM moments
            UNION ALL
            SELECT NULL, NULL, NULL, first_ns, last_ns, first_id, last_id FROM _blocks))
    WHERE part IS NOT NULL),
-- How many samples each function gets in a nanosecond, over the whole capture.
usual AS (
    SELECT f.name, f.is_own, whole.all_rate * t.total / total(t.self) OVER () AS rate
    FROM (
        SELECT n.layer_id, EXISTS (SELECT 1 FROM moments) AS has_moments,
            total(iif(k.is_idle, 0, n.samples - n.blocked_samples)) / (SELECT max(last_ns) - min(first_ns) FROM _blocks) AS all_rate
        FROM sampled CROSS JOIN sample_totals n ON n.layer_id = sampled.id CROSS JOIN tracks k ON k.id = n.track_id) whole
    CROSS JOIN sample_metrics m ON m.layer_id = whole.layer_id AND m.is_default AND whole.has_moments
    CROSS JOIN _function_totals t ON t.layer_id = m.layer_id AND t.metric_id = m.id
    CROSS JOIN _functions f ON f.layer_id = m.layer_id AND f.number = t.function),
_ran AS (
    {function_totals(
        SELECT m.part, sample.stack_id, sum(sample.count) AS weight
        FROM reaches m CROSS JOIN samples sample ON sample.id BETWEEN m.first_id AND m.last_id
        CROSS JOIN tracks t ON t.id = sample.track_id
        WHERE sample.time_ns >= m.start_ns AND sample.time_ns < m.end_ns
            AND iif(m.tid IS NULL, m.pid IS NULL OR t.pid = m.pid, t.tid = m.tid) AND {is_work(sample; t)}
        GROUP BY m.part, sample.stack_id)}),
weighed AS (
    SELECT *, iif(max(extra) OVER own > max(2, samples / 20.0), 2 * extra > max(extra) OVER own, 2 * total > samples) AS is_hot
    FROM (
        SELECT part, name, self, total, depth, max(is_own) OVER named AS is_own, sum(self) OVER (PARTITION BY part) AS samples,
            total - max(rate) OVER named * max(whole_process_ns) OVER (PARTITION BY part) AS extra
        FROM (
            SELECT part, name, self, total, depth, NULL AS is_own, NULL AS rate, NULL AS whole_process_ns FROM _ran
            UNION ALL SELECT NULL, name, NULL, NULL, NULL, is_own, rate, NULL FROM usual
            UNION ALL SELECT part, NULL, NULL, NULL, NULL, NULL, NULL, duration_ns FROM moments WHERE tid IS NULL)
        WINDOW named AS (PARTITION BY name))
    WHERE total IS NOT NULL
    WINDOW own AS (PARTITION BY part))
SELECT max(kind), max(pid), max(tid), max(start_ns), max(duration_ns), max(samples), max(top_symbol), max(hot_function), max(name),
    max(owner), max(late_ns)
FROM (
    SELECT part, kind, pid, tid, start_ns, duration_ns, 0 AS samples, NULL AS top_symbol, NULL AS hot_function, name, NULL AS owner, late_ns FROM moments
    UNION ALL
    SELECT part, NULL, NULL, NULL, NULL, NULL, samples, first_value(name) OVER (PARTITION BY part ORDER BY self DESC, name),
        first_value(iif(is_hot, name, NULL)) OVER (PARTITION BY part ORDER BY is_hot DESC, depth DESC, name), NULL,
        first_value(iif(is_hot AND is_own, name, NULL)) OVER (PARTITION BY part ORDER BY is_hot AND is_own DESC, depth DESC, name), NULL
    FROM weighed)
GROUP BY part;
