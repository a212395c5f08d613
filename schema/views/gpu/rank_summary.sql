CREATE VIEW rank_summary (
    -- One rank's device. The rank that joins collectives last spends least time in them: the others wait for it.
    -- Collectives of different ranks are one if they have the same process group and sequence number,
    -- or are of the same kind and end within 1 ms of each other.
    layer, layer_id,
    run, -- The run.
    repeat, -- The repeat.
    rank, -- The rank.
    device, -- Device number.
    compute_ns, -- As in gpu_summary.
    communication_ns, -- As in gpu_summary.
    idle_ns, -- As in gpu_summary.
    wait_ns, -- How much longer its matched collectives took than on their quickest rank, summed, in ns; NULL with none.
    others_wait_for_it, -- 1 for the rank that waits least, if another waits longer by over 1% of its matched time.
    matched, -- How many of its collectives have a partner on another rank.
    unmatched, -- How many have none, and so are left out of wait_ns.
    ranks_present, -- As in rank_counts.
    world_size -- As in rank_counts.
) AS
WITH peers AS (
    SELECT peer.id, coalesce(json_extract(peer.metadata, '$.baseTimeNanoseconds'), 0) AS base_ns
    FROM layers own CROSS JOIN layers peer ON peer.run = own.run AND peer.repeat = own.repeat
    WHERE own.id = :layer AND peer.format = own.format),
ends AS (
    SELECT c.layer_id, c.device, c.duration_ns, c.sequence, peers.base_ns + c.start_ns + c.duration_ns AS end_ns,
        coalesce(c.process_group, '') || '/' || coalesce('#' || c.sequence, c.collective, c.op_name, c.kernel_name) AS kind
    FROM peers CROSS JOIN _collectives c ON c.layer_id = peers.id),
-- A burst is a row of ends of one kind with no long pause between them.
bursts AS (
    SELECT *, total(is_new) OVER (PARTITION BY kind ORDER BY end_ns) AS burst
    FROM (
        SELECT *, sequence IS NULL AND end_ns - lag(end_ns) OVER (PARTITION BY kind ORDER BY end_ns) > 1000000 AS is_new
        FROM ends WHERE end_ns IS NOT NULL)),
-- Within one, the nth of each rank are the same only among ranks that have equally many.
partners AS (
    SELECT layer_id, device, duration_ns, duration_ns - min(duration_ns) OVER same AS longer_ns,
        min(layer_id) OVER same < max(layer_id) OVER same AS is_matched
    FROM (
        SELECT *,
            {ranked(kind, burst, layer_id, device; end_ns)}
        FROM bursts)
    WINDOW same AS (PARTITION BY kind, burst, size, position)),
waits AS (
    SELECT layer_id, device, sum(is_matched) AS matched, count(*) AS collectives,
        iif(max(is_matched), {sum(is_matched * longer_ns)}, NULL) AS wait_ns,
        total(duration_ns * is_matched) AS matched_ns
    FROM partners GROUP BY layer_id, device)
SELECT l.run, l.repeat, l.rank, own.device, own.compute_ns, own.communication_ns, own.idle_ns, own.wait_ns,
    coalesce(own.is_awaited, 0), coalesce(own.matched, 0), iif(l.run IS NULL, NULL, coalesce(own.collectives - own.matched, 0)),
    counts.ranks_present, counts.world_size
FROM layers l CROSS JOIN rank_counts counts ON counts.layer_id = l.id
CROSS JOIN (
    SELECT device, max(compute_ns) AS compute_ns, max(communication_ns) AS communication_ns, max(idle_ns) AS idle_ns,
        max(wait_ns) AS wait_ns, max(is_awaited) AS is_awaited, max(matched) AS matched, max(collectives) AS collectives
    FROM (
        SELECT layer_id, device, compute_ns, communication_ns, idle_ns,
            NULL AS wait_ns, NULL AS is_awaited, NULL AS matched, NULL AS collectives
        FROM gpu_summary WHERE layer_id = :layer
        UNION ALL
        SELECT layer_id, device, NULL, NULL, NULL, wait_ns,
            wait_ns = min(wait_ns) OVER () AND max(wait_ns) OVER () - wait_ns > 0.01 * matched_ns, matched, collectives
        FROM waits)
    WHERE layer_id = :layer
    GROUP BY device) own
WHERE l.id = :layer;
