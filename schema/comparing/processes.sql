-- The processes of layer ?1 that have the id ?2 or the name ?3, as a JSON array.
-- Where a capture names no process, one goes by the executable that its samples were in.
WITH named AS (
    SELECT t.pid, t.process_name AS name FROM tracks t WHERE t.layer_id = ?1
    UNION
    SELECT t.pid, f.module
    FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id CROSS JOIN stacks s ON s.id = n.stack_id
    CROSS JOIN frames f ON f.id = s.leaf_frame_id
    WHERE n.layer_id = ?1 AND t.process_name IS NULL AND ?3 IS NOT NULL)
SELECT json_group_array(DISTINCT pid) FROM named WHERE pid = ?2 OR lower(name) IN (lower(?3), lower(?3) || '.exe')
