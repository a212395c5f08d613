-- summaries: keep its rows if it has lanes
CREATE VIEW _lane_cover (
    -- The union of the GPU's exported intervals, or of those of another table, over all processes.
    layer, layer_id, lane, spans, covered_ns
) AS
{lane_cover(:layer; NULL)};
