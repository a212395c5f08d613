-- contents: 'layers', 'Which layers would this version of tsdb import differently?', 0
CREATE VIEW stale_layers (
    -- One layer that today's tsdb might read or sum up differently. `tsdb upgrade` refreshes it from its source.
    layer, layer_id,
    source, -- Where its capture was.
    causes -- What has changed since.
) AS
SELECT * FROM (
    SELECT l.name, l.id, coalesce(l.source_path, l.source),
        (SELECT group_concat(r.cause, '; ') FROM _revisions r WHERE {version_of(l; r)} < r.version) AS causes
    FROM layers l)
WHERE causes IS NOT NULL;
