-- Bazel writes its own critical path.
SELECT 'build_action', iif(n.name GLOB 'action ?*', substr(n.name, 9, length(n.name) - 9), n.name), NULL, n.total_ns, 'ns', l.end_ns - l.start_ns,
    NULL, NULL, 1, NULL, '$1 takes $3 ($4 of the build) on its critical path',
    'Cache it, split it, or see that it does not queue for a worker.', 'interval_details'
FROM layers l CROSS JOIN name_totals n ON n.layer_id = l.id AND n.category = 'critical path component' WHERE l.id = :layer
