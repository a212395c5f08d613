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
SELECT op_name, calls, gpu_ns, percent, total_gpu_ns, self_cpu_ns, cpu_ns
FROM op_summary
WHERE layer = :layer
ORDER BY gpu_ns DESC, self_cpu_ns DESC, op_name;

-- section: op_kernels
-- title: Kernels of each op
-- needs: launches
-- top: 1000
-- shown: page
SELECT o.name AS op_name, m.kernel_name, m.launches, m.gpu_time_ns AS gpu_ns
FROM ops o JOIN op_kernel_map m ON m.op_id = o.id
WHERE o.layer_id = (SELECT id FROM layers WHERE name = :layer)
ORDER BY o.gpu_time_ns DESC, op_name, gpu_ns DESC;

-- section: kernels
-- title: Top kernels
-- needs: launches
-- top: 10
SELECT kernel_name, launches, total_us, percent, mean_us, max_us
FROM kernel_summary
WHERE layer = :layer
ORDER BY total_us DESC, kernel_name;

-- section: attribution
-- title: GPU time with an op, and with no op
-- needs: launches
SELECT method, launches, gpu_ns, percent, mean_delay_ns,
    CASE method
        WHEN 'correlation' THEN 'the op made the launch call'
        WHEN 'external_id' THEN 'the launch names its op'
        WHEN 'time' THEN 'no ids: the op is a guess from timing'
        WHEN 'outside_op' THEN 'no op: launched outside any op'
        WHEN 'no_launch_call' THEN 'no op: its launch call was not recorded'
    END AS why
FROM attribution_summary
WHERE layer = :layer
ORDER BY has_op DESC, gpu_ns DESC;

-- section: stream_idle
-- title: Why streams stood idle
-- needs: launches
-- top: 3
SELECT device, stream_id, host_wait_ns, kernel_wait_ns, other_ns
FROM stream_idle
WHERE layer = :layer
ORDER BY host_wait_ns + kernel_wait_ns + other_ns DESC, device, stream_id;

-- section: steps
-- title: Slowest steps
-- needs: steps
-- top: 3
SELECT step, wall_ns, gpu_busy_ns, launches
FROM step_summary
WHERE layer = :layer
ORDER BY wall_ns DESC, step;

-- section: op_shapes
-- title: GPU time by input shape
-- needs: launches shapes
-- top: 3
SELECT op_name, input_shapes, launches, gpu_ns
FROM op_shapes
WHERE layer = :layer AND input_shapes IS NOT NULL
ORDER BY gpu_ns DESC, op_name;

-- section: annotations
-- title: Annotations, with the GPU time launched on their own thread
-- needs: ops
-- top: 3
SELECT annotation, calls, total_gpu_ns, cpu_ns
FROM annotation_summary
WHERE layer = :layer
ORDER BY total_gpu_ns DESC, cpu_ns DESC;

-- section: modules
-- title: Modules
-- needs: nested_spans
-- top: 3
SELECT module, calls, gpu_ns, total_gpu_ns, cpu_ns
FROM module_summary
WHERE layer = :layer
ORDER BY gpu_ns DESC, cpu_ns DESC;

-- section: backward
-- title: Backward GPU time, by forward op
-- needs: launches
-- top: 3
SELECT op_name, backward_launches, backward_gpu_ns
FROM backward_summary
WHERE layer = :layer
ORDER BY backward_gpu_ns DESC, op_name;

-- section: copies
-- title: Copies
-- needs: launches
-- top: 4
SELECT direction, copies, bytes, gpu_ns, gb_per_s
FROM copy_summary
WHERE layer = :layer
ORDER BY gpu_ns DESC, direction;

-- section: collectives
-- title: Collectives
-- needs: launches
-- top: 3
SELECT collective, group_size, launches, bytes, gpu_ns
FROM collective_summary
WHERE layer = :layer
ORDER BY gpu_ns DESC, collective;

-- section: memory
-- title: Peak memory
-- needs: trace
SELECT device_type, device, peak_allocated_bytes, peak_reserved_bytes
FROM memory_summary
WHERE layer = :layer
ORDER BY peak_allocated_bytes DESC;

-- section: ranks
-- title: Ranks side by side
-- needs: launches other_ranks
-- shown: together
-- note: The rank that joins a collective last spends least time in it. Wait is how much longer this rank spent, over all of them.
SELECT run, repeat, rank, device, compute_ns, communication_ns, idle_ns, wait_ns, others_wait_for_it
FROM rank_summary
WHERE layer = :layer
ORDER BY device;
