-- The top-level keys of the trace of layer ?1, each followed by a comma. PyTorch's traceName is the path that it wrote
-- the trace to, and its log lines may repeat that: each becomes the file's name.
SELECT substr(keys, 2, length(keys) - 2) || ','
FROM (
    SELECT iif(typeof(path) = 'text' AND file NOT IN (path, ''), replace(metadata, {escaped(path)}, {escaped(file)}), metadata) AS keys
    FROM (
        SELECT metadata, path, {file_name(path)} AS file
        FROM (
            SELECT l.metadata, iif(json_valid(l.metadata), json_extract(l.metadata, '$.traceName'), NULL) AS path
            FROM layers l JOIN layer_contents has ON has.layer_id = l.id
            WHERE l.id = ?1 AND has.trace AND l.metadata <> '{}')))
