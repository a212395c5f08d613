-- Makes the row of layer ?1 that of its narrowed part, which runs from ?2 to ?3 and lies in ?4 steps.
-- ?5 says that it was cut in time, so that the length which the capture states no longer holds.
UPDATE layers SET start_ns = ?2, end_ns = ?3,
    import_options = json_set(json_remove(import_options, '$.measured'), '$.narrowed', json_object('origin_ns', start_ns, 'steps', ?4)),
    metadata = iif(?5, json_remove(metadata, '$.duration_seconds'), metadata)
WHERE id = ?1;
