-- The sections of `tsdb report`, in the order of these files. src/analysis/report.h explains the headers.

-- section: layers
-- title: Capture
SELECT format, run, repeat, rank, seconds * 1e9 AS length_ns,
    iif(format = 'xctrace', json_extract(metadata, '$.target_name'), NULL) AS target, target_pid, source
FROM layers JOIN layer_lengths ON layer_id = id
WHERE layer = :layer;

-- section: headlines
-- title: Headline figures
-- shown: page
SELECT name, unit, count, value FROM headlines WHERE layer = :layer;
