-- {version_of(layer; revision)}: the version, in that row of layers, of the reader or rules that the row of _revisions
-- changed. NULL if it changed another format's reader.
CASE WHEN {revision}.format IS NULL THEN {layer}.derived_version WHEN {revision}.format = {layer}.format THEN {layer}.reader_version END
