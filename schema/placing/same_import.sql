-- The layer that is this very import already: its id, repeat and name, and whether it is a summary, and stale.
-- ?1 to ?9 are the content's hash, format, run, rank, process, recording, repeat, options and name; ?10 says that the name is fixed.
-- ?11 is the source, ?12 the layer to prefer, and ?13 and ?14 are the versions of the reader and the rules.
-- Options count by what they did, not by whether they were typed, and --salvage either did nothing or was needed.
-- Empty captures are all alike, and recorded ones may be, so for them the option "instance" tells one from another.
SELECT id, repeat, name, is_summary,
    (reader_version < ?13 OR is_summary AND derived_version < ?14) AND EXISTS (SELECT 1 FROM stale_layers WHERE layer_id = layers.id)
FROM layers
WHERE content_hash = ?1 AND format = ?2 AND run IS ?3 AND repeat IS coalesce(?7, repeat)
    AND (rank IS ?4 AND target_pid IS ?5 AND recording IS ?6
        -- Another reader may find other values in the same capture.
        OR reader_version <> ?13 AND {same_option(rank)} AND {same_option(pid)} AND {same_option(toc)})
    AND {same_option(executable)} AND {same_option(communication)} AND {same_option(step_pattern)}
    AND (name = ?9 OR NOT ?10 AND {same_option(name)})
    AND (?10 OR ?7 IS NOT NULL OR json_extract(?8, '$.instance') IS NULL
        OR coalesce(json_extract(import_options, '$.instance') = json_extract(?8, '$.instance'), source = ?11))
ORDER BY id IS ?12 DESC, is_summary, id
