CREATE VIEW step_summary (
    -- One profiler step. A launch belongs to the step in which it was called, on whichever thread.
    layer, layer_id,
    step, -- The N of ProfilerStep#N.
    start_ns, -- Start, in ns.
    wall_ns, -- Length on the CPU, in ns.
    gpu_busy_ns, -- The union of its launches on each device, summed, in ns. They may run after it ends.
    launches -- How many launches.
) AS
SELECT
    CAST(substr(op.name, length('ProfilerStep#') + 1) AS INTEGER), op.start_ns, op.duration_ns,
    (SELECT {sum(covered_ns)}
     FROM (
        SELECT
            {newly_covered(device; true)} AS covered_ns
        FROM (SELECT device, start_ns, start_ns + duration_ns AS end_ns FROM launches WHERE step_interval_id = op.id))),
    (SELECT count(*) FROM launches WHERE step_interval_id = op.id)
FROM steps s CROSS JOIN intervals op ON op.id = s.interval_id
WHERE s.layer_id = :layer;
