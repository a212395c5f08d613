-- contents: 'layers', 'What kinds of data does a layer have?', 0
CREATE VIEW layer_contents (
    -- What a layer has: 1 or 0 for each. Reports, pictures, exports and comparisons go by this, never by its format.
    layer, layer_id,
    events, -- Any record at all.
    times, -- A start and an end in ns.
    trace, -- It is a trace of a program's threads, even if an empty one. Its metadata is the trace's own.
    nested_spans, -- Spans on threads, which can nest.
    lanes, -- Intervals that were exported as rows of a table, and have no parents.
    ops, -- Ops or annotations.
    shapes, -- Input shapes of ops.
    steps, -- Steps, as in step_summary.
    launches, -- Kernels, copies or memsets.
    path, -- A critical path.
    other_ranks, -- Another trace in its repeat.
    samples, -- Samples, or weights of sampled stacks.
    sample_windows, -- A window for each process, inside which the program's own events count.
    stages, -- It is a log of encoder spans, even if it has none.
    stalls, -- It is a log of stalls, even if it has none.
    stacks, -- Samples or stalls.
    idle, -- A track that its reader marked as idle, or samples of a thread that was not running.
    gpu_lanes, -- Lanes of a GPU.
    moments, -- Hangs, hitches or frames.
    summary, -- It has only the totals of all that, and no single events.
    recorded -- It is one whole execution, which `tsdb record` timed.
) AS
SELECT
    l.name, l.id,
    EXISTS (SELECT 1 FROM name_totals WHERE layer_id = l.id) OR EXISTS (SELECT 1 FROM sample_totals WHERE layer_id = l.id)
        OR EXISTS (SELECT 1 FROM command_buffers WHERE layer_id = l.id) OR EXISTS (SELECT 1 FROM stalls WHERE layer_id = l.id)
        OR EXISTS (SELECT 1 FROM instants WHERE layer_id = l.id) OR EXISTS (SELECT 1 FROM counters WHERE layer_id = l.id)
        OR EXISTS (SELECT 1 FROM flows WHERE layer_id = l.id) OR EXISTS (SELECT 1 FROM app_events WHERE layer_id = l.id)
        OR EXISTS (SELECT 1 FROM sample_weights WHERE layer_id = l.id) OR instr(l.traits, 'events')
        OR l.is_summary AND instr(l.traits, 'trace') AND l.start_ns IS NOT NULL,
    l.start_ns IS NOT NULL,
    instr(l.traits, 'trace') > 0,
    EXISTS (SELECT 1 FROM interval_ranges r CROSS JOIN tracks t ON t.id = r.track_id WHERE r.layer_id = l.id AND t.kind = 'thread')
        OR l.is_summary AND EXISTS (
            SELECT 1 FROM track_totals n CROSS JOIN tracks t ON t.id = n.track_id WHERE n.layer_id = l.id AND t.kind = 'thread'),
    EXISTS (SELECT 1 FROM tracks WHERE layer_id = l.id AND table_name IS NOT NULL),
    EXISTS (SELECT 1 FROM ops WHERE layer_id = l.id),
    EXISTS (SELECT 1 FROM ops WHERE layer_id = l.id AND input_shapes IS NOT NULL),
    EXISTS (SELECT 1 FROM step_totals WHERE layer_id = l.id),
    EXISTS (SELECT 1 FROM name_totals WHERE layer_id = l.id AND activity > ''),
    EXISTS (SELECT 1 FROM path_totals WHERE layer_id = l.id),
    EXISTS (SELECT 1 FROM layers peer WHERE peer.run = l.run AND peer.repeat = l.repeat AND peer.id <> l.id
        AND instr(peer.traits, 'trace')),
    EXISTS (SELECT 1 FROM sample_totals WHERE layer_id = l.id)
        OR NOT instr(l.traits, 'stalls') AND EXISTS (SELECT 1 FROM sample_weights WHERE layer_id = l.id),
    instr(l.traits, 'sample_windows') > 0,
    instr(l.traits, 'stages') > 0,
    instr(l.traits, 'stalls') > 0,
    instr(l.traits, 'stalls') OR EXISTS (SELECT 1 FROM sample_totals WHERE layer_id = l.id)
        OR EXISTS (SELECT 1 FROM sample_metrics WHERE layer_id = l.id),
    EXISTS (SELECT 1 FROM tracks WHERE layer_id = l.id AND is_idle)
        OR EXISTS (SELECT 1 FROM sample_totals WHERE layer_id = l.id AND blocked_samples),
    EXISTS (SELECT 1 FROM tracks WHERE layer_id = l.id AND table_name IS NOT NULL AND kind = 'gpu'),
    EXISTS (SELECT 1 FROM name_totals WHERE layer_id = l.id AND role IN ('hang', 'hitch'))
        OR EXISTS (SELECT 1 FROM app_events WHERE layer_id = l.id AND event = 'Frame') OR instr(l.traits, 'moments'),
    l.is_summary,
    {measured(l)} IS NOT NULL
FROM layers l;
