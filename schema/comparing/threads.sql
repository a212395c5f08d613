-- The tracks of layer ?1, and what comparisons call them.
SELECT t.id, {thread_name(t)} FROM tracks t WHERE t.layer_id = ?1
