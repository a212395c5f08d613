-- summaries: keep its rows if it has lanes
CREATE VIEW _lane_cover (
    -- The union of the GPU's exported intervals, or of those of another table, over all processes.
    layer, layer_id, lane, spans, covered_ns
) AS
SELECT lane, count(*) AS spans, {sum(covered_ns)} AS covered_ns
FROM (
    SELECT lane,
        {newly_covered(span; lane; true)} AS covered_ns
    FROM (
        SELECT iif(t.kind = 'gpu', 'GPU', i.category) AS lane, i.start_ns, i.start_ns + i.duration_ns AS end_ns
        FROM tracks t CROSS JOIN _intervals i ON i.layer_id = t.layer_id AND i.track_id = t.id
        WHERE t.layer_id = :layer AND t.table_name IS NOT NULL AND coalesce(t.gpu_state, 'Active') = 'Active') span)
GROUP BY lane;
