-- contents: 'threads', 'For how long was each track busy?', 0
CREATE VIEW covered_time (
    -- One track with spans (intervals, launches or stages), and the time during which any of them ran.
    layer, layer_id,
    track_id, -- The track.
    kind, -- thread, gpu, async or other.
    pid, -- Process id.
    tid, -- Thread id or stream.
    name, -- The track's name.
    spans, -- How many spans it has.
    sum_ns, -- Their lengths summed, in ns. Nesting and overlap count twice.
    covered_ns, -- Their union, in ns.
    state, -- xctrace: the GPU state of its rows.
    is_idle -- As in tracks.
) AS
SELECT l.name, l.id, t.id, t.kind, t.pid, t.tid, t.name, n.spans, n.sum_ns, n.covered_ns, t.gpu_state, t.is_idle
FROM layers l CROSS JOIN track_totals n ON n.layer_id = l.id CROSS JOIN tracks t ON t.id = n.track_id;
