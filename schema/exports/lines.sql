-- The frames of layer ?1, each followed by the functions that it was inlined into.
SELECT id, 0 AS depth, name, file, line, module, address FROM frames WHERE layer_id = ?1
UNION ALL
SELECT frame_id, depth, symbol, file, line, NULL, NULL FROM inlined_callers WHERE layer_id = ?1
ORDER BY id, depth
