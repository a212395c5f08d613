-- contents: 'comparing', 'Which few figures sum up a layer?', 1
CREATE VIEW headlines (
    -- One of the few figures that sum up a layer. Comparisons lead with them.
    layer, layer_id,
    name, -- What it measures.
    unit, -- ns or samples, or for a total of stacks its metric's unit.
    count, -- How many steps, launches, spans, frames, samples or stalls it was computed from.
    value, -- The figure, in that unit.
    is_total, -- 1 if it grows with the length of the capture; 0 for a mean or percentile.
    typical, -- For step time, the median step.
    is_occasional -- 1 if a complete capture may lack it, as one with no hangs does.
) AS
{headlines(:layer; false; NULL)};
