CREATE VIEW rank_summary (
    -- One rank's device. The rank that joins collectives last spends least time in them: the others wait for it.
    layer, layer_id,
    run, -- The run.
    repeat, -- The repeat.
    rank, -- The rank.
    device, -- Device number.
    compute_ns, -- As in gpu_summary.
    communication_ns, -- As in gpu_summary.
    idle_ns, -- As in gpu_summary.
    wait_ns, -- How much longer each of its collectives took than on the repeat's quickest rank, summed, in ns.
    others_wait_for_it -- 1 for the rank that waits least, if another spends over 1% longer in collectives.
) AS
SELECT
    l.run, l.repeat, l.rank, g.device, g.compute_ns, g.communication_ns, g.idle_ns,
    -- Ranks run the same collectives in the same order, so a kernel's nth launch is one collective on all of them.
    (SELECT sum(own_ns - least_ns)
     FROM (
        SELECT max(duration_ns) FILTER (WHERE layer_id = l.id) AS own_ns, min(duration_ns) AS least_ns
        FROM (
            SELECT k.layer_id, k.kernel_name, k.duration_ns,
                row_number() OVER (PARTITION BY k.layer_id, k.kernel_name ORDER BY k.start_ns) AS nth
            FROM layers peer CROSS JOIN launches k ON k.layer_id = peer.id
            WHERE peer.run = l.run AND peer.repeat = l.repeat AND k.activity = 'communication')
        GROUP BY kernel_name, nth)),
    (SELECT coalesce(own_ns = least_ns AND 1.01 * own_ns < most_ns, 0)
     FROM (
        SELECT max(total_ns) FILTER (WHERE id = l.id) AS own_ns, min(total_ns) AS least_ns, max(total_ns) AS most_ns
        FROM (
            SELECT peer.id, total(n.total_ns) AS total_ns
            FROM layers peer CROSS JOIN name_totals n ON n.layer_id = peer.id AND n.activity = 'communication'
            WHERE peer.run = l.run AND peer.repeat = l.repeat
            GROUP BY peer.id)))
FROM layers l CROSS JOIN gpu_summary g ON g.layer_id = l.id
WHERE l.id = :layer;
