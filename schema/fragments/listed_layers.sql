-- {listed_layers(ids)}: the layers whose ids are in that JSON array.
(SELECT id, name, run, repeat, rank, format, table_names, metadata, import_options, content_hash, target_pid
 FROM layers WHERE id IN (SELECT listed.value FROM json_each({ids}) listed))
