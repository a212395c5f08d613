-- Makes interval_ranges agree with the intervals that are left.
CREATE TEMP TABLE _true_ranges AS
SELECT layer_id, track_id, min(id) AS first_interval_id, max(id) AS last_interval_id
FROM intervals
GROUP BY layer_id, track_id;

INSERT INTO interval_ranges (layer_id, track_id, first_interval_id, last_interval_id)
SELECT layer_id, track_id, first_interval_id, last_interval_id FROM _true_ranges WHERE true
ON CONFLICT (layer_id, track_id) DO UPDATE
SET first_interval_id = excluded.first_interval_id, last_interval_id = excluded.last_interval_id;

DROP TABLE _true_ranges;
