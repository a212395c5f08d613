-- {thread_name(track)}: what comparisons call that row of tracks. Numbers change from run to run, and a pool's threads are one.
coalesce(nullif(trim(replace(replace(replace(replace(replace(replace(
    replace(replace(replace(replace(coalesce({track}.name, {track}.process_name, ''), '0', ''), '1', ''), '2', ''), '3', ''),
    '4', ''), '5', ''), '6', ''), '7', ''), '8', ''), '9', ''), ' -_#:/'), ''), '(unnamed)')
