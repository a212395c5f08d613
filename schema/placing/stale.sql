-- What it takes to import each stale layer again, in the order of the enum in ingest/refresh.c.
SELECT l.id, l.name, l.format, l.source, l.source_path, l.content_hash, l.import_options, l.is_summary,
    CAST(strftime('%s', l.imported_at) AS INTEGER), l.is_summary AND has.moments AND NOT has.samples,
    json_extract(l.import_options, '$.rank'), json_extract(l.import_options, '$.pid'), json_extract(l.import_options, '$.salvage'),
    json_extract(l.import_options, '$.toc'), json_extract(l.import_options, '$.executable'), json_extract(l.import_options, '$.communication'),
    json_extract(l.import_options, '$.step_pattern')
FROM stale_layers stale CROSS JOIN layers l ON l.id = stale.layer_id CROSS JOIN layer_contents has ON has.layer_id = l.id
ORDER BY l.id
