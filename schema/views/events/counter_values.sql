-- contents: 'events', 'What did a counter read over time?', 0
-- summaries: have no rows
CREATE VIEW counter_values (
    -- One series of one counter reading.
    layer, layer_id,
    pid, -- Process id.
    name, -- The counter's name.
    counter_id, -- Tells apart counters of one name.
    series, -- The series.
    time_ns, -- When, in ns.
    value -- The reading, in the counter's own unit.
) AS
SELECT l.name, l.id, t.pid, e.name, e.counter_id, series.key, e.time_ns, series.value
FROM layers l CROSS JOIN counters e ON e.layer_id = l.id CROSS JOIN tracks t ON t.id = e.track_id
CROSS JOIN json_each(
    {arguments(e)}) series;
