-- contents: 'stalls', 'What was the OS kernel doing during stalls?', 0
-- summaries: keep its rows if it has stalls
CREATE VIEW stall_kernel_stacks (
    -- One distinct kernel callstack of stall reports. Its addresses are the kernel's; /proc/kallsyms names them.
    layer, layer_id,
    kernel_stack, -- Its frames, innermost first, joined by spaces.
    reports, -- How many reports have it.
    total_ms -- Their weights summed, in ms.
) AS
SELECT (
    -- The first is only perf's mark for "the kernel's frames follow".
    SELECT group_concat(f.name, ' ')
    FROM stacks s CROSS JOIN json_each(s.frame_ids) item CROSS JOIN frames f ON f.id = item.value
    WHERE s.id = r.kernel_stack_id AND f.name <> '0xffffffffffffff80'),
    count(*), {sum(r.weight_ms)}
FROM stall_reports r
WHERE r.layer_id = :layer AND r.kernel_stack_id IS NOT NULL
GROUP BY r.kernel_stack_id;
