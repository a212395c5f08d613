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
    hot_function, -- The deepest function on over half of their stacks.
    name -- The type of hang, or the kind of frame.
) AS
WITH moments AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY start_ns, duration_ns, kind, pid, tid, name) AS part, kind, pid, tid, start_ns, duration_ns, name
    FROM _moments WHERE layer_id = :layer),
-- Samples are stored in order of time, so one sweep over blocks of them finds the ids that each moment can reach.
_blocks AS MATERIALIZED (
    SELECT min(s.id) AS first_id, max(s.id) AS last_id, min(s.time_ns) AS first_ns, max(s.time_ns) AS last_ns
    FROM samples s
    WHERE s.layer_id = (
        SELECT peer.id FROM layers own CROSS JOIN layers peer
        WHERE own.id = :layer AND iif(peer.id = own.id OR (peer.run IS own.run AND peer.repeat IS own.repeat
                AND (peer.recording = own.recording OR (peer.run = own.run AND peer.rank IS own.rank AND peer.format = own.format))),
            EXISTS (SELECT 1 FROM sample_totals n WHERE n.layer_id = peer.id), 0)
        ORDER BY peer.id <> own.id, NOT EXISTS (SELECT 1 FROM frames f WHERE f.layer_id = peer.id AND f.symbol IS NOT NULL), peer.id)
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
    WHERE part IS NOT NULL)
SELECT max(kind), max(pid), max(tid), max(start_ns), max(duration_ns), max(samples), max(top_symbol), max(hot_function), max(name)
FROM (
    SELECT part, kind, pid, tid, start_ns, duration_ns, 0 AS samples, NULL AS top_symbol, NULL AS hot_function, name FROM moments
    UNION ALL
    SELECT part, NULL, NULL, NULL, NULL, NULL, samples, first_value(name) OVER (PARTITION BY part ORDER BY self DESC, name),
        first_value(iif(2 * total > samples, name, NULL)) OVER (PARTITION BY part ORDER BY total * 2 > samples DESC, depth DESC, name), NULL
    FROM (
        SELECT *, sum(self) OVER (PARTITION BY part) AS samples
        FROM (
            {function_totals(
                SELECT m.part, sample.stack_id, sum(sample.count) AS weight
                FROM reaches m CROSS JOIN samples sample ON sample.id BETWEEN m.first_id AND m.last_id
                CROSS JOIN tracks t ON t.id = sample.track_id
                WHERE sample.time_ns >= m.start_ns AND sample.time_ns < m.end_ns
                    AND iif(m.tid IS NULL, m.pid IS NULL OR t.pid = m.pid, t.tid = m.tid) AND {is_work(sample; t)}
                GROUP BY m.part, sample.stack_id)})))
GROUP BY part;
