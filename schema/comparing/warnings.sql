-- What `tsdb compare` asks of each side. ?2 is the value of --per, and ?3 that of --metric.
-- It warns if the two answers are different, or if there is any, which then names a layer.

-- warn if different: the sides have different formats
SELECT group_concat(item, ', ')
FROM (SELECT DISTINCT format || coalesce(' ' || table_names, '') AS item FROM {listed_layers(?1)} side ORDER BY item);

-- warn if different: the sides have different numbers of layers in a repeat
SELECT count(*) / count(DISTINCT coalesce(repeat || ' ' || run, name)) FROM {listed_layers(?1)} side;

-- warn if different: the jobs had different world sizes
SELECT group_concat(item, ', ')
FROM (SELECT DISTINCT json_extract(metadata, '$.distributedInfo.world_size') AS item FROM {listed_layers(?1)} side ORDER BY item);

-- warn if different: only one side has Python stacks, and recording them slows a program down
SELECT iif(max(EXISTS (SELECT 1 FROM name_totals WHERE layer_id = side.id AND role = 'frame')), 'with', 'without')
FROM {listed_layers(?1)} side;

-- warn if different: the events do not count the same modes
SELECT group_concat(item, ', ')
FROM (
    SELECT DISTINCT iif(rtrim(m.name, 'pPHhGIDSW') GLOB '*[:/]u' OR m.name GLOB '*:p*u', 'user space alone', 'the kernel too') AS item
    FROM {listed_layers(?1)} side JOIN sample_metrics m ON m.layer_id = side.id AND {is_chosen(m; ?3)} ORDER BY item);

-- warn if different: the sides ran on different devices
SELECT group_concat(item, ', ')
FROM (
    SELECT DISTINCT json_extract(device.value, '$.name') AS item
    FROM {listed_layers(?1)} side, json_each(metadata, '$.deviceProperties') device WHERE device.type = 'object' ORDER BY item);

-- warn if any: some functions are unresolved addresses, which mean nothing across different builds; import with symbols
SELECT name FROM {listed_layers(?1)} side
WHERE (
    SELECT 100 * total(abs(self)) FILTER (WHERE symbol GLOB '0x*' OR symbol GLOB '*[+!]0x*') > total(abs(self))
    FROM symbol_summary
    WHERE layer_id = side.id AND self AND metric = (SELECT name FROM sample_metrics WHERE layer_id = side.id AND is_default));

-- warn if any: the rate limit kept stalls out of a log, so its totals are lower bounds
SELECT side.name FROM {listed_layers(?1)} side JOIN import_notes note ON note.layer_id = side.id WHERE note.code GLOB 'rate_limit*';

-- warn if any: the recorder lost events, so its totals are lower bounds
SELECT side.name FROM {listed_layers(?1)} side JOIN import_notes note ON note.layer_id = side.id WHERE note.code = 'events_lost';

-- warn if any: a damaged capture was salvaged, so its totals are lower bounds
SELECT side.name FROM {listed_layers(?1)} side JOIN import_notes note ON note.layer_id = side.id
WHERE note.code IN ('damage_skipped', 'input_lost', 'recounted');

-- warn if any: one capture is part of several repeats, which hides the noise between runs
SELECT min(name) FROM {listed_layers(?1)} side
WHERE (SELECT events FROM layer_contents WHERE layer_id = side.id)
GROUP BY content_hash HAVING count(DISTINCT repeat) > 1;

-- warn if any: a step is under a tenth of the longest, perhaps cut short by the end of the recording, yet counts as one
SELECT name FROM {listed_layers(?1)} side WHERE (SELECT 10 * min(wall_ns) < max(wall_ns) FROM step_summary WHERE layer_id = side.id);

-- warn if any: over 5% of the GPU time was launched outside any step, and is left out
SELECT name FROM {listed_layers(?1)} side
WHERE ?2 = 'step' AND (
    SELECT 20 * total(total_ns - step_total_ns) > total(total_ns) FROM call_groups WHERE layer_id = side.id AND kind = 'kernel');
