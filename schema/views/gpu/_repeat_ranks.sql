CREATE VIEW _repeat_ranks (
    -- The rows of rank_summary for all layers of one repeat and format, whose first layer is their leader.
    leader_id, run, repeat, format, member_id, device, compute_ns, communication_ns, idle_ns, wait_ns, others_wait_for_it,
    matched, unmatched, ranks_present, shared, is_short
) AS
WITH peers AS (
    SELECT peer.id, coalesce(json_extract(peer.metadata, '$.baseTimeNanoseconds'), 0) AS base_ns
    FROM layers own CROSS JOIN layers peer ON peer.run = own.run AND peer.repeat = own.repeat
    WHERE own.id = :leader AND peer.format = own.format),
ends AS (
    SELECT c.layer_id, c.process_group, c.device, c.duration_ns, c.sequence, peers.base_ns + c.start_ns + c.duration_ns AS end_ns,
        coalesce(c.process_group, '') || '/' || coalesce('#' || c.sequence, c.op_name, c.name) AS kind
    FROM peers CROSS JOIN collectives c ON c.layer_id = peers.id),
-- A burst is a series of collectives of one kind that end within 1 ms of each other.
bursts AS (
    SELECT *, total(is_new) OVER (PARTITION BY kind ORDER BY end_ns) AS burst
    FROM (
        SELECT *, sequence IS NULL AND end_ns - lag(end_ns) OVER (PARTITION BY kind ORDER BY end_ns) > 1000000 AS is_new
        FROM ends WHERE end_ns IS NOT NULL)),
-- In a burst, a rank's nth collective is matched with the nth of each rank that has equally many.
partners AS (
    SELECT layer_id, device, duration_ns, duration_ns - min(duration_ns) OVER same AS longer_ns,
        min(layer_id) OVER same < max(layer_id) OVER same AS is_matched, process_group,
        count(*) OVER same AS members, min(end_ns) OVER same AS first_ns, max(end_ns) OVER same AS last_ns
    FROM (
        SELECT *,
            {ranked(kind, burst, layer_id, device; end_ns)}
        FROM bursts)
    WINDOW same AS (PARTITION BY kind, burst, size, position)),
-- SQLite would match them all again at each mention of `partners`, so the matched ones travel on in a list.
by_group AS (
    SELECT layer_id, device, sum(count(*)) OVER own AS collectives, sum(sum(is_matched)) OVER own AS matched,
        min(min(first_ns)) OVER own AS own_since_ns, max(max(first_ns)) OVER own AS own_until_ns,
        max(max(members)) OVER (PARTITION BY process_group) AS whole_group,
        json_group_array(json_array(longer_ns, duration_ns, first_ns, last_ns, members)) FILTER (WHERE is_matched) AS listed
    FROM partners GROUP BY layer_id, device, process_group
    WINDOW own AS (PARTITION BY layer_id, device)),
-- A short trace has fewer collectives than another, over less time.
marked AS (
    SELECT *, matched > 0 AND collectives < 0.95 * max(collectives * (matched > 0)) OVER ()
        AND own_until_ns - own_since_ns < 0.95 * max((own_until_ns - own_since_ns) * (matched > 0)) OVER () AS is_short
    FROM by_group),
-- Beside one, only those count that their whole group has, from the time that it covers.
counted AS (
    SELECT layer_id, device, collectives, matched, is_short,
        json_extract(one.value, '$[0]') AS longer_ns, json_extract(one.value, '$[1]') AS duration_ns
    FROM (
        SELECT *, max(own_since_ns) FILTER (WHERE is_short) OVER () AS since_ns, min(own_until_ns) FILTER (WHERE is_short) OVER () AS until_ns
        FROM marked)
    LEFT JOIN json_each(listed) one ON until_ns IS NULL OR json_extract(one.value, '$[2]') <= until_ns + 1000000
        AND json_extract(one.value, '$[3]') >= since_ns - 1000000 AND json_extract(one.value, '$[4]') = whole_group),
waits AS (
    SELECT layer_id, device, matched, count(longer_ns) AS shared, collectives, is_short,
        iif(count(longer_ns), {sum(longer_ns)}, NULL) AS wait_ns,
        total(duration_ns) AS matched_ns
    FROM counted GROUP BY layer_id, device)
SELECT layer_id, device, max(compute_ns), max(communication_ns), max(idle_ns), max(wait_ns), coalesce(max(is_awaited), 0),
    coalesce(max(matched), 0), coalesce(max(collectives - matched), 0), max(counts.ranks_present),
    coalesce(max(shared), 0), coalesce(max(is_short), 0)
FROM (SELECT ranks_present FROM rank_counts WHERE layer_id = :leader LIMIT 1) counts
CROSS JOIN (
    SELECT g.layer_id, g.device, g.compute_ns, g.communication_ns, g.idle_ns,
        NULL AS wait_ns, NULL AS is_awaited, NULL AS matched, NULL AS collectives, NULL AS shared, NULL AS is_short
    FROM (SELECT id FROM peers UNION SELECT :leader) member CROSS JOIN gpu_summary g ON g.layer_id = member.id
    UNION ALL
    SELECT layer_id, device, NULL, NULL, NULL, wait_ns,
        wait_ns = min(wait_ns) OVER () AND max(wait_ns) OVER () - wait_ns > 0.01 * matched_ns, matched, collectives, shared, is_short
    FROM waits)
GROUP BY layer_id, device;
