-- section: layers
-- title: Capture
SELECT l.format, l.run, l.repeat, l.rank, length.seconds * 1e9 AS length_ns,
    iif(has.trace, NULL, json_extract(l.metadata, '$.target_name')) AS target, l.target_pid,
    {shown_path(l.source; :is_shared)} AS source
FROM layers l JOIN layer_lengths length ON length.layer_id = l.id JOIN layer_contents has ON has.layer_id = l.id
WHERE l.name = :layer;

-- section: contents
-- title: Contents
-- shown: page
SELECT * FROM layer_contents WHERE layer = :layer;
