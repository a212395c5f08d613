-- The tables, views and columns of `layers` that a session has, with the SQL that makes each.
SELECT 'column', name, printf('ALTER TABLE layers ADD COLUMN "%w" %s', name, type) FROM pragma_table_info('layers')
UNION ALL
SELECT type, name, sql FROM sqlite_master WHERE type = 'view' OR (type = 'table' AND rootpage AND name NOT GLOB 'sqlite_*')
