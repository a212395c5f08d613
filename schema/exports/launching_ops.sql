-- The ops of layer ?1 that have launches beneath them, parents first.
WITH RECURSIVE launching (id) AS (
    SELECT op_interval_id FROM launches WHERE layer_id = ?1
    UNION
    SELECT i.parent_op_id FROM launching CROSS JOIN intervals i ON i.id = launching.id)
SELECT i.id, i.parent_op_id, i.name FROM intervals i WHERE i.id IN launching ORDER BY i.id
