-- section: gpu
-- title: GPU time
-- needs: launches
SELECT device, launches, span_ns, busy_ns, idle_ns, compute_ns, communication_ns, memory_ns, overlap_ns
FROM gpu_summary
WHERE layer = :layer
ORDER BY device;

-- section: ops
-- title: Top ops
-- needs: ops
-- top: 10
-- brief: 6
SELECT op_name, calls, gpu_ns, percent, total_gpu_ns, self_cpu_ns, cpu_ns
FROM op_summary
WHERE layer = :layer
ORDER BY gpu_ns DESC, self_cpu_ns DESC, op_name;

-- section: op_rates
-- title: Rates, and the device's limit
-- needs: shapes
-- top: 10
-- brief: 3
SELECT op_name, input_shapes, calls, gpu_ns, self_cpu_ns, tflop_per_s, tb_per_s, limited_by, percent_of_peak
FROM op_rates
WHERE layer = :layer AND (flops > 0 OR bytes > 0)
    AND (NOT :brief OR iif(gpu_ns > 0, gpu_ns, self_cpu_ns) > :one_percent_ns)
ORDER BY gpu_ns DESC, self_cpu_ns DESC, op_name, input_shapes, input_types;

-- section: op_kernels
-- title: Kernels of each op
-- needs: launches
-- top: 1000
-- shown: page
SELECT o.name AS op_name, m.kernel_name, m.launches, m.gpu_time_ns AS gpu_ns
FROM ops o JOIN op_kernel_map m ON m.op_id = o.id
WHERE o.layer_id = {layer_id(:layer)}
ORDER BY o.gpu_time_ns DESC, op_name, gpu_ns DESC;

-- section: kernels
-- title: Top kernels
-- needs: launches
-- top: 10
-- brief: 3
SELECT kernel_name, launches, total_us, percent, mean_us, max_us
FROM kernel_summary
WHERE layer = :layer
ORDER BY total_us DESC, kernel_name;

-- section: kernel_classes
-- title: GPU time by kind of kernel
-- needs: launches
-- top: 10
-- brief: 4
SELECT class, launches, gpu_ns, percent
FROM kernel_class_summary
WHERE layer = :layer
ORDER BY gpu_ns DESC, class;

-- section: attribution
-- title: GPU time with an op, and with no op
-- needs: launches
SELECT method, launches, gpu_ns, percent, mean_delay_ns,
    CASE method
        WHEN 'correlation' THEN 'the op made the launch call'
        WHEN 'external_id' THEN 'the launch names its op'
        WHEN 'named' THEN 'the launch gives its op by name'
        WHEN 'flow' THEN 'a flow leads from the op to the launch'
        WHEN 'time' THEN 'no ids: the op is a guess from timing'
        WHEN 'outside_op' THEN 'no op: launched outside any op'
        WHEN 'no_launch_call' THEN 'no op: its launch call was not recorded'
    END AS why
FROM attribution_summary
WHERE layer = :layer
    AND (NOT :brief OR (NOT has_op OR method = 'time') AND percent >= 1)
ORDER BY has_op DESC, gpu_ns DESC;

-- section: stream_idle
-- title: Why each stream stood idle, even while others worked
-- needs: launches
-- top: 3
-- brief: 0
SELECT device, stream_id, host_wait_ns, kernel_wait_ns, other_ns
FROM stream_idle
WHERE layer = :layer
ORDER BY host_wait_ns + kernel_wait_ns + other_ns DESC, device, stream_id;

-- section: steps
-- title: Slowest steps
-- needs: steps
-- top: 3
-- brief: 0
SELECT step, wall_ns, gpu_busy_ns, launches, step_ns
FROM step_summary
WHERE layer = :layer
ORDER BY wall_ns DESC, step;

-- section: op_shapes
-- title: GPU time by input shape
-- needs: launches shapes
-- top: 3
-- brief: 0
SELECT op_name, input_shapes, launches, gpu_ns, calls
FROM op_shapes
WHERE layer = :layer AND input_shapes IS NOT NULL
ORDER BY gpu_ns DESC, op_name;

-- section: annotations
-- title: Annotations, with the GPU time launched on their own thread
-- needs: ops
-- top: 3
-- brief: 0
SELECT annotation, calls, total_gpu_ns, cpu_ns
FROM annotation_summary
WHERE layer = :layer
ORDER BY total_gpu_ns DESC, cpu_ns DESC;

-- section: module_classes
-- title: Module classes
-- needs: nested_spans
-- top: 10
-- brief: 3
SELECT module_class, calls, gpu_ns, total_gpu_ns, self_cpu_ns, cpu_ns
FROM module_class_summary
WHERE layer = :layer
ORDER BY gpu_ns DESC, self_cpu_ns DESC, module_class;

-- section: python_frames
-- title: Python functions outside PyTorch
-- needs: nested_spans
-- top: 10
-- brief: 4
SELECT frame, calls, gpu_ns, self_cpu_ns
FROM python_frame_summary
WHERE layer = :layer
ORDER BY gpu_ns DESC, self_cpu_ns DESC, frame;

-- section: modules
-- title: Modules
-- needs: nested_spans
-- top: 3
-- brief: 0
SELECT module, calls, gpu_ns, total_gpu_ns, cpu_ns
FROM module_summary
WHERE layer = :layer
ORDER BY gpu_ns DESC, cpu_ns DESC;

-- section: backward
-- title: Backward GPU time, by forward op
-- needs: launches
-- top: 3
-- brief: 0
SELECT op_name, backward_launches, backward_gpu_ns
FROM backward_summary
WHERE layer = :layer
ORDER BY backward_gpu_ns DESC, op_name;

-- section: copies
-- title: Copies
-- needs: launches
-- top: 4
SELECT direction, copies, bytes, gpu_ns, gb_per_s, unsized_copies, iif(unsized_copies, sized_gpu_ns, NULL) AS sized_gpu_ns
FROM copy_summary
WHERE layer = :layer
    AND (NOT :brief OR gpu_ns > :one_percent_ns)
ORDER BY gpu_ns DESC, direction;

-- section: collectives
-- title: Collectives
-- needs: launches
-- top: 3
SELECT collective, group_size, launches, bytes, gpu_ns, gb_per_s, bus_gb_per_s
FROM collective_summary
WHERE layer = :layer
    AND (NOT :brief OR gpu_ns > :one_percent_ns)
ORDER BY gpu_ns DESC, collective;

-- section: memory
-- title: Peak memory
-- needs: trace
-- brief: 0
SELECT device_type, device, peak_allocated_bytes, peak_reserved_bytes
FROM memory_summary
WHERE layer = :layer
ORDER BY peak_allocated_bytes DESC;

-- section: memory_holders
-- title: What held it then
-- needs: trace
-- top: 10
-- brief: 0
SELECT device_type, device, op_name, frame, allocations, bytes, growth_per_step_bytes
FROM memory_holders
WHERE layer = :layer
ORDER BY bytes DESC, op_name, frame;

-- section: ranks
-- title: Ranks side by side
-- needs: launches other_ranks
-- shown: together
-- note: The rank that joins a collective last spends least time in it. Wait is how much longer this rank spent, over those matched with another rank's.
SELECT layer, run, repeat, rank, device, compute_ns, communication_ns, idle_ns, wait_ns, others_wait_for_it, matched, unmatched
FROM rank_summary
WHERE run IN (SELECT run FROM layers WHERE name IN (:layers)) AND +layer IN (:layers)
ORDER BY +run, +repeat, rank, +layer_id, device;
