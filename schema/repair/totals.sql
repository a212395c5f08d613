-- Makes room for the totals of the spans of layer ?1.
DELETE FROM op_kernel_map WHERE op_id IN (SELECT id FROM ops WHERE layer_id = ?1);
DELETE FROM ops WHERE layer_id = ?1;
DELETE FROM modules WHERE layer_id = ?1;
DELETE FROM name_totals WHERE layer_id = ?1;
DELETE FROM steps WHERE layer_id = ?1;
