-- contents: 'comparing', 'What changed between two runs?', 1
CREATE VIEW run_diff (
    -- One kind and name, for an ordered pair of different runs. Filter on both runs.
    -- Counts and totals are means over ranks, then over repeats, as in `tsdb compare`; a layer that lacks a name counts as 0.
    -- Unlike that command, and like layer_diff, it includes idle time.
    base_run, -- The run to compare against.
    new_run, -- The run to judge.
    kind, -- As in costs.
    name, -- As in costs.
    unit, -- ns or samples.
    base_count, -- Its mean count in the base run; 0 if it is not there.
    new_count, -- Its mean count in the new run, likewise.
    base_total, -- Its mean cost in the base run, likewise.
    new_total, -- Its mean cost in the new run, likewise.
    delta, -- new_total less base_total.
    ratio, -- new_total over base_total; NULL if that is 0.
    presence -- both, added or removed.
) AS
{cost_diff(
    SELECT c.kind, c.name, c.unit, total(c.count) / l.parts AS count, total(c.total) / l.parts AS total, l.is_new
    FROM (
        SELECT id, divisor * repeats AS parts, 0 AS is_new FROM (
            {counted_layers((SELECT * FROM layers WHERE run = :base_run))})
        UNION ALL
        SELECT id, divisor * repeats, 1 FROM (
            {counted_layers((SELECT * FROM layers WHERE run = :new_run))})
        LIMIT -1) l
    CROSS JOIN costs c ON c.layer_id = l.id
    GROUP BY c.kind, c.name, l.is_new, l.parts)};
