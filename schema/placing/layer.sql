-- Writes a layer's own row. One that gave way to it keeps its id, its user's columns, and a repeat that was fixed.
INSERT INTO layers (
    id, name, run, repeat, history_place, rank, format, source, source_path, content_hash, import_options, recording, table_names,
    reader_version, derived_version, target_pid, start_ns, end_ns, metadata, traits, reader_rules, explanations, imported_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
ON CONFLICT (id) DO UPDATE SET
    run = excluded.run, repeat = excluded.repeat, history_place = excluded.history_place, rank = excluded.rank,
    format = excluded.format, source = excluded.source, source_path = excluded.source_path, content_hash = excluded.content_hash,
    import_options = iif(json_extract(layers.import_options, '$.repeat') = excluded.repeat,
        json_set(excluded.import_options, '$.repeat', excluded.repeat), excluded.import_options),
    recording = excluded.recording, table_names = excluded.table_names,
    reader_version = excluded.reader_version, derived_version = excluded.derived_version, target_pid = excluded.target_pid,
    start_ns = excluded.start_ns, end_ns = excluded.end_ns, metadata = excluded.metadata, traits = excluded.traits,
    reader_rules = excluded.reader_rules, explanations = 1, imported_at = excluded.imported_at, is_summary = 0
RETURNING id
