-- contents: 'ranks', 'Which rank do the others wait for?', 0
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
    wait_ns, -- How much longer its shared collectives took than on their quickest rank, summed, in ns; NULL with none.
    others_wait_for_it, -- 1 for the rank that waits least, if another waits longer by over 1% of its time in those.
    matched, -- How many of its collectives have a partner on another rank.
    unmatched, -- How many have none, and so are left out of wait_ns.
    ranks_present, -- As in rank_counts.
    world_size, -- As in rank_counts.
    shared, -- How many of the matched ones wait_ns is over: all, unless a rank is short, and then those that it has too.
    is_short -- 1 if its trace has 5% fewer collectives than another's, over 5% less time.
) AS
-- Ranks are matched once for a whole repeat, under its first layer. Either of the last two conditions would do.
-- With all three and their odds, SQLite starts from the layer when a few are wanted, and otherwise from the repeats.
SELECT l.name, l.id, r.run, r.repeat, l.rank, r.device, r.compute_ns, r.communication_ns, r.idle_ns, r.wait_ns,
    r.others_wait_for_it, r.matched, iif(r.run IS NULL, NULL, r.unmatched), r.ranks_present,
    (SELECT world_size FROM rank_counts WHERE layer_id = l.id), r.shared, r.is_short
FROM _repeat_ranks r JOIN layers l ON l.id = r.member_id
WHERE likelihood(r.leader_id >= (SELECT min(id) FROM layers), 0.00005)
    AND likelihood(r.leader_id = {leader_of(r; r.leader_id)}, 0.000001)
    AND likelihood(r.leader_id = {leader_of(l; l.id)}, 1.0);
