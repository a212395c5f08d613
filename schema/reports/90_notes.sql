-- section: import_notes
-- title: Import notes
-- scope: layer step
SELECT code, count, message
FROM import_notes
WHERE layer_id = {layer_id}
ORDER BY id;
