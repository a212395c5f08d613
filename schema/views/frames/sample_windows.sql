-- contents: 'frames', 'Over what time was each ETW process sampled?', 0
-- summaries: keep its rows if it has sample_windows
CREATE VIEW sample_windows (
    -- One ETW process, from its first sample to its last. Its own events count only inside this window.
    layer, layer_id,
    pid, -- Process id.
    begin_qpc, -- The first sample, in clock ticks; NULL for xperf, which has none.
    end_qpc, -- The last sample, likewise.
    seconds, -- The window's length; NULL if no frame in it gives the frequency.
    samples, -- How many samples.
    is_idle -- 1 if all of them are of threads that do no work.
) AS
SELECT pid, iif(in_ticks, first_time, NULL), iif(in_ticks, last_time, NULL),
    1.0 * (last_time - first_time) / iif(in_ticks, (
        SELECT e.frequency FROM app_events e
        WHERE e.layer_id = :layer AND e.pid = process.pid AND e.qpc BETWEEN process.first_time AND process.last_time
            AND e.frequency > 0), 1e9),
    samples, is_idle
FROM (SELECT (SELECT qpc IS NOT NULL FROM samples WHERE layer_id = :layer) AS in_ticks)
CROSS JOIN (
    SELECT t.pid, min(n.first_time) AS first_time, max(n.last_time) AS last_time, {sum(n.samples)} AS samples,
        min(t.is_idle) AS is_idle
    FROM layer_contents has CROSS JOIN sample_totals n ON n.layer_id = has.layer_id CROSS JOIN tracks t ON t.id = n.track_id
    WHERE has.layer_id = :layer AND has.sample_windows
    GROUP BY t.pid) process;
