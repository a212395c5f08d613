-- contents: 'comparing', 'How many steps, seconds or frames long is a layer?', 0
CREATE VIEW layer_lengths (
    -- How long a layer is, in each unit that `tsdb compare --per` divides by. NULL where it has none.
    layer, layer_id,
    steps, -- As in step_summary.
    seconds, -- The recording's length if known, else the longest sample window, else first time to last.
    frames, -- Frame intervals of the kind Present, or else of the most frequent kind.
    command_buffers -- Metal command buffers.
) AS
SELECT
    l.name, l.id,
    coalesce((SELECT nullif(count(*), 0) FROM step_totals WHERE layer_id = l.id), json_extract(l.import_options, '$.narrowed.steps')),
    nullif(iif(has.sample_windows,
        (SELECT max(seconds) FROM sample_windows WHERE layer_id = l.id),
        coalesce(iif(has.trace, NULL, json_extract(l.metadata, '$.duration_seconds')), (l.end_ns - l.start_ns) / 1e9)), 0),
    (SELECT intervals FROM frame_summary WHERE layer_id = l.id ORDER BY kind IS 'Present' DESC, intervals DESC),
    (SELECT command_buffers FROM _buffer_counts WHERE layer_id = l.id)
FROM layers l CROSS JOIN layer_contents has ON has.layer_id = l.id;
