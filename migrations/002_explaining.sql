-- Adds: ids that are never reused

ALTER TABLE layers ADD COLUMN source_path TEXT /* The source as an absolute path; NULL for standard input, or if it was not recorded. */;
CREATE INDEX layers_by_content ON layers (content_hash);
ALTER TABLE _views ADD COLUMN definition TEXT /* Its SQL as made, which tells whether a user has rewritten it. */;

CREATE TABLE _session (
    -- What the session knows of itself.
    id INTEGER PRIMARY KEY, -- Always 1.
    format_version INTEGER NOT NULL, -- As in the file's header, which a dump leaves out.
    views_hash INTEGER, -- Of the definitions of the views.
    views_release TEXT -- The tsdb that made them.
);

CREATE TABLE _id_marks (
    -- The highest id ever given out in one table.
    table_name TEXT PRIMARY KEY, -- The table.
    id INTEGER NOT NULL -- The id.
) WITHOUT ROWID;
