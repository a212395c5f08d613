-- contents: 'bottlenecks', 'Which work decides how long the capture takes?', 1
CREATE VIEW critical_path (
    -- One step, category and name on the critical path. Saving time elsewhere does not shorten the capture.
    -- The rows add up to the time from the first start to the last end of any op, annotation or launch.
    layer, layer_id,
    step, -- The step; NULL outside steps. A launch and the gap before it belong to the step that called it.
    category, -- compute, communication, memory or launch_gap on the GPU; host, input or communication on the CPU; or unrecorded.
    name, -- The op, or else the kernel, call, Python frame or other span, or "(between ops)".
    duration_ns -- In ns.
) AS
SELECT step, category, name, {sum(duration_ns)}
FROM path_totals
WHERE layer_id = :layer
GROUP BY step, category, name;
