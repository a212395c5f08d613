-- The program's own function, with the library code under it. Stalls have the same owners.
SELECT CASE WHEN name IS NULL THEN 'unresolved' WHEN kind = 'stalls' THEN 'stall' ELSE 'function' END, coalesce(name, '<unresolved>'),
    coalesce(through, caller), total, unit, whole, NULL, metric, is_default, NULL,
    printf('%s %s $3 ($4 of %s)%s', iif(name IS NULL, 'Code with no symbols', '$1'),
        CASE WHEN kind = 'stalls' THEN 'holds the reactor for' WHEN unit IN ('ns', 'samples') THEN 'takes' ELSE 'accounts for' END,
        CASE WHEN kind = 'stalls' THEN 'the stalled time' WHEN metric = 'samples' THEN 'all' WHEN metric = 'time' THEN 'the busy time'
            ELSE 'all ' || metric END,
        iif(through IS NULL, '', printf(', %.0f%% of that in $2', 100.0 * through_total / total))),
    CASE
        WHEN name IS NULL THEN iif(kind = 'stalls', 'Import the log with --executable, to name it.', 'Record a build that has its symbols, to name it.')
        WHEN kind = 'stalls' THEN 'Have it, or the loop that calls it, yield between pieces of work.'
        WHEN unit = 'bytes' OR metric GLOB '*alloc*' OR metric GLOB 'inuse*' OR name = '(garbage collector)'
            OR (through GLOB '*alloc*' OR through GLOB 'operator new*' OR through GLOB '*free') AND 2 * through_total > total
            THEN 'Allocate less there: reuse buffers, or reserve their room at once.'
        WHEN metric IN ('offcpu-time', 'delay', 'contentions', 'goroutine') THEN 'See what it waits for, and shorten or overlap that.'
        WHEN code = 'broken' THEN 'Its stacks end before the program''s code: record whole ones, as with perf record --call-graph dwarf.'
        WHEN code = 'library' THEN 'It is library code with none of the program''s above it: see who gives it work.'
        WHEN 2 * through_total > total AND through NOT GLOB 'runtime.*' THEN 'Have it call $2 less, or with less to do.'
        WHEN caller IS NOT NULL AND through IS NULL THEN 'Make it cheaper, or have $2 call it less.'
        ELSE 'Make it cheaper, or call it less.'
    END, 'symbol_summary'
FROM (
    SELECT source.kind, o.code, o.total, o.whole, o.through_total, m.name AS metric, m.unit, m.is_default,
        (SELECT name FROM _functions WHERE layer_id = :layer AND number = o.function) AS name,
        (SELECT name FROM _functions WHERE layer_id = :layer AND number = o.through) AS through,
        (SELECT name FROM _functions WHERE layer_id = :layer AND number = o.caller) AS caller
    FROM source CROSS JOIN _owner_totals o ON o.layer_id = :layer AND source.kind IN ('samples', 'stalls') CROSS JOIN sample_metrics m ON m.id = o.metric_id)
