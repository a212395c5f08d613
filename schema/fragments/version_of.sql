-- {version_of(layer; revision)}: that row of layers' version of what the row of _revisions changed; NULL for another reader.
CASE WHEN {revision}.format IS NULL THEN {layer}.derived_version WHEN {revision}.format = {layer}.format THEN {layer}.reader_version END
