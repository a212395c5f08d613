-- Makes room for the explanations of layer ?1, of version ?2.
DELETE FROM path_totals WHERE layer_id = ?1;
DELETE FROM launch_gaps WHERE layer_id = ?1;
DELETE FROM gap_totals WHERE layer_id = ?1;
DELETE FROM wait_totals WHERE layer_id = ?1;
DELETE FROM track_totals WHERE layer_id = ?1;
DELETE FROM device_totals WHERE layer_id = ?1;
DELETE FROM stream_totals WHERE layer_id = ?1;
DELETE FROM step_totals WHERE layer_id = ?1;
DELETE FROM kernel_totals WHERE layer_id = ?1;
DELETE FROM attribution_totals WHERE layer_id = ?1;
DELETE FROM collectives WHERE layer_id = ?1;
DELETE FROM op_variants WHERE layer_id = ?1;
DELETE FROM call_groups WHERE layer_id = ?1;
DELETE FROM texts WHERE layer_id = ?1;
DELETE FROM code_totals WHERE layer_id = ?1;
UPDATE layers SET explanations = 1, derived_version = ?2 WHERE id = ?1;
