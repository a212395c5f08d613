-- {side}: the layers of one side of a comparison, whose ids are the JSON array ?1.
(SELECT id, name, run, repeat, rank, format, table_names, metadata, content_hash, target_pid
 FROM layers WHERE id IN (SELECT listed.value FROM json_each(?1) listed)) side
