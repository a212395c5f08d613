-- Adds: the critical path and its verdict, GPU gaps, sync points, op rates, time by module class and Python frame, typical costs, tags and summaries

ALTER TABLE layers ADD COLUMN source_path TEXT
    /* The source as an absolute path; NULL for standard input, or if it was not recorded. */;
ALTER TABLE layers ADD COLUMN traits TEXT NOT NULL DEFAULT ''
    /* What its reader looked for, and for a summary what it had. Ask the view layer_contents. */;
ALTER TABLE layers ADD COLUMN explanations INTEGER NOT NULL DEFAULT 0
    /* The edition of the critical path and its kin that it has; 0 for none. */;
ALTER TABLE layers ADD COLUMN is_summary INTEGER NOT NULL DEFAULT 0
    /* 1 if its single events were left out, by --summary. */;
CREATE INDEX layers_by_content ON layers (content_hash);
CREATE INDEX layers_by_rank ON layers (run, rank);
ALTER TABLE tracks ADD COLUMN is_idle INTEGER NOT NULL DEFAULT 0
    /* 1 if it is no work: an idle thread, or a profiler's span of its own recording. */;
CREATE INDEX intervals_by_parent ON intervals (parent_id) WHERE parent_id IS NOT NULL;
ALTER TABLE name_totals ADD COLUMN role TEXT
    /* For intervals: op, engine, annotation, step, input, call, wait, frame, module, sync_record, hang or hitch. */;
ALTER TABLE name_totals ADD COLUMN idle_ns INTEGER NOT NULL DEFAULT 0
    /* The part of self_ns on tracks that are no work, in ns. */;
ALTER TABLE samples ADD COLUMN state TEXT
    /* The thread's state, if the capture says. A sample in any but Running is no work. */;
ALTER TABLE sample_totals ADD COLUMN blocked_samples INTEGER NOT NULL DEFAULT 0
    /* Those of them whose state is not Running. */;
ALTER TABLE _views ADD COLUMN definition_hash INTEGER
    /* Of its SQL as made, which tells whether a user has rewritten it. */;

CREATE TABLE tags (
    -- One --tag of a layer, such as its commit or machine.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    key TEXT NOT NULL, -- What comes before the =.
    value TEXT NOT NULL -- What comes after it.
);
CREATE INDEX tags_by_layer ON tags (layer_id, key);

CREATE TABLE code_totals (
    -- One class of nn.Module, or one Python function outside PyTorch.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    kind TEXT NOT NULL, -- module or frame.
    name TEXT NOT NULL, -- The class, or the frame as the trace has it.
    calls INTEGER NOT NULL, -- How many calls.
    cpu_time_ns INTEGER NOT NULL, -- All calls summed, in ns.
    self_cpu_time_ns INTEGER NOT NULL, -- The same less others of its kind inside it, in ns.
    gpu_time_ns INTEGER NOT NULL, -- Launches made in it and in no other of its kind inside it, in ns.
    total_gpu_time_ns INTEGER NOT NULL -- All launches made in it, each once, in ns.
);
CREATE INDEX code_totals_by_layer ON code_totals (layer_id, kind);

CREATE TABLE texts (
    -- One name, or list of shapes or types, that would otherwise stand in the next two tables many times.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    content TEXT NOT NULL -- The text.
);
CREATE INDEX texts_by_layer ON texts (layer_id);

CREATE TABLE op_variants (
    -- The calls of one op with the same input shapes and types. The view op_rates adds their rates.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    name TEXT NOT NULL, -- The op.
    shapes_id INTEGER REFERENCES texts, -- Their input shapes, as JSON.
    types_id INTEGER REFERENCES texts, -- Their input types, as JSON.
    calls INTEGER NOT NULL, -- How many calls.
    self_cpu_time_ns INTEGER NOT NULL, -- As in ops, in ns.
    gpu_time_ns INTEGER NOT NULL, -- As in ops, in ns.
    flops INTEGER -- The floating-point operations of all those calls; NULL if unknown.
);
CREATE INDEX op_variants_by_layer ON op_variants (layer_id);

CREATE TABLE call_groups (
    -- The calls behind one cost that are alike. Comparisons read them through the view call_costs.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    kind TEXT NOT NULL, -- As in call_costs.
    name_id INTEGER NOT NULL REFERENCES texts, -- The name, as the capture has it.
    pid, -- The process that made the calls.
    shapes_id INTEGER REFERENCES texts, -- Input shapes, as JSON: the op's, or for a launch its op's.
    types_id INTEGER REFERENCES texts, -- Input types, likewise.
    caller_id INTEGER REFERENCES texts, -- The op of a launch or a launch call.
    direction TEXT, -- The copy that a call queued.
    nature TEXT, -- echo for a wait or another view of other costs; wrapper for a step or a span of over half the capture.
    calls INTEGER NOT NULL, -- How many calls.
    total_ns INTEGER NOT NULL, -- Their cost, in ns.
    median_ns INTEGER NOT NULL, -- The median call's, in ns.
    step_calls INTEGER NOT NULL, -- How many of them were made inside profiler steps.
    step_total_ns INTEGER NOT NULL, -- The cost of those, in ns.
    step_median_ns INTEGER NOT NULL -- Their median, in ns.
);
CREATE INDEX call_groups_by_layer ON call_groups (layer_id);

CREATE TABLE path_totals (
    -- The time on the critical path of one step, category and name.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    step INTEGER, -- The N of ProfilerStep#N.
    category TEXT NOT NULL, -- As in critical_path.
    name TEXT NOT NULL, -- As in critical_path.
    duration_ns INTEGER NOT NULL -- In ns.
);
CREATE INDEX path_totals_by_layer ON path_totals (layer_id);

CREATE TABLE launch_gaps (
    -- One stretch in which a device ran nothing. The view gpu_gaps has its times.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    before_launch_id INTEGER NOT NULL REFERENCES launches, -- The launch whose end opened it.
    after_launch_id INTEGER NOT NULL REFERENCES launches, -- The launch whose start closed it.
    host_interval_id INTEGER REFERENCES intervals, -- As gpu_gaps.host_op.
    cause TEXT NOT NULL -- As in gpu_gaps.
);
CREATE INDEX launch_gaps_by_layer ON launch_gaps (layer_id);

CREATE TABLE gap_totals (
    -- The gaps of one device, cause and host op. The view gap_summary shows them.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    device, -- As in launches.
    cause TEXT NOT NULL, -- As in gpu_gaps.
    host_op TEXT, -- As in gpu_gaps.
    gaps INTEGER NOT NULL, -- How many there are.
    total_ns INTEGER NOT NULL, -- Their lengths summed, in ns.
    max_ns INTEGER NOT NULL -- The longest, in ns.
);
CREATE INDEX gap_totals_by_layer ON gap_totals (layer_id);

CREATE TABLE wait_totals (
    -- The calls of one step, op and frame that blocked until the GPU had caught up. The view sync_points sums them up.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    step INTEGER, -- The N of ProfilerStep#N.
    call TEXT NOT NULL, -- The call.
    op_name TEXT, -- The outermost op around it that is no annotation.
    frame TEXT, -- The innermost Python frame around it outside PyTorch.
    calls INTEGER NOT NULL, -- How many calls.
    total_ns INTEGER NOT NULL, -- Their lengths summed, in ns.
    max_ns INTEGER NOT NULL -- The longest, in ns.
);
CREATE INDEX wait_totals_by_layer ON wait_totals (layer_id);

CREATE TABLE track_totals (
    -- The spans of one track. The view covered_time shows them.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The track.
    spans INTEGER NOT NULL, -- How many intervals, launches or stages.
    sum_ns INTEGER NOT NULL, -- Their lengths summed, in ns.
    covered_ns INTEGER NOT NULL -- Their union, in ns.
);
CREATE INDEX track_totals_by_layer ON track_totals (layer_id, track_id);

CREATE TABLE device_totals (
    -- The launches of one device. The view gpu_summary shows them.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    device, -- As in launches.
    part TEXT NOT NULL, -- Which of them: all, in_steps, kernels, or those of one activity.
    launches INTEGER NOT NULL, -- How many there are.
    span_ns INTEGER NOT NULL, -- From the first start to the last end, in ns.
    covered_ns INTEGER NOT NULL -- Their union, in ns.
);
CREATE INDEX device_totals_by_layer ON device_totals (layer_id);

CREATE TABLE stream_totals (
    -- The time between the launches of one stream, by cause. The view stream_idle shows it.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    device, -- As in launches.
    stream_id, -- As in launches.
    host_ns INTEGER NOT NULL, -- As stream_idle.host_wait_ns.
    launch_ns INTEGER NOT NULL, -- As stream_idle.kernel_wait_ns.
    other_ns INTEGER NOT NULL -- As stream_idle.other_ns.
);
CREATE INDEX stream_totals_by_layer ON stream_totals (layer_id);

CREATE TABLE step_totals (
    -- One profiler step and its launches. The view step_summary adds the step's time.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    pid, -- The process.
    step INTEGER NOT NULL, -- The N of ProfilerStep#N.
    start_ns INTEGER NOT NULL, -- Start, in ns.
    wall_ns INTEGER NOT NULL, -- Length on the CPU, in ns.
    end_ns INTEGER NOT NULL, -- Its end or that of its last launch, whichever is later, in ns.
    launches INTEGER NOT NULL, -- How many launches.
    gpu_busy_ns INTEGER NOT NULL -- Their union on each device, summed, in ns.
);
CREATE INDEX step_totals_by_layer ON step_totals (layer_id);

CREATE TABLE kernel_totals (
    -- The launches of one kind and name. The views kernel_summary and copy_summary show them.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    kind TEXT NOT NULL, -- As in launches.
    launches INTEGER NOT NULL, -- How many there are.
    total_ns INTEGER NOT NULL, -- Their lengths summed, in ns.
    median_ns REAL NOT NULL, -- Their median, in ns.
    max_ns INTEGER NOT NULL, -- The longest, in ns.
    sized_launches INTEGER NOT NULL, -- How many of them give their bytes.
    sized_ns INTEGER NOT NULL, -- The lengths of those summed, in ns.
    bytes INTEGER NOT NULL, -- Their bytes summed.
    kernel_name TEXT NOT NULL -- The full name.
);
CREATE INDEX kernel_totals_by_layer ON kernel_totals (layer_id);

CREATE TABLE attribution_totals (
    -- The launches that one op made with the same shapes, and that were tied to it in the same way.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    method TEXT NOT NULL, -- As in kernel_ops.
    op_name TEXT, -- As in kernel_ops.
    input_shapes TEXT, -- As in kernel_ops.
    forward_op_name TEXT, -- In a backward pass, the forward op that they serve.
    launches INTEGER NOT NULL, -- How many there are.
    total_ns INTEGER NOT NULL, -- Their lengths summed, in ns.
    delays INTEGER NOT NULL, -- How many have a call and a start, and so a delay.
    total_delay_ns INTEGER NOT NULL, -- Those delays summed, in ns.
    max_delay_ns INTEGER -- The longest, in ns.
);
CREATE INDEX attribution_totals_by_layer ON attribution_totals (layer_id);

CREATE TABLE collectives (
    -- One collective kernel, and what its arguments say of it, or else those of its op. Ranks are matched by these.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    device, -- As in launches.
    start_ns INTEGER, -- Start, in ns.
    duration_ns INTEGER NOT NULL, -- Length, in ns.
    name TEXT NOT NULL, -- Such as allreduce; the kernel's name if the trace does not say.
    op_name TEXT, -- In that case its op, if it has one.
    process_group TEXT, -- The group's name.
    sequence, -- Its number in the group.
    group_size, -- How many ranks take part.
    bytes INTEGER, -- The size of its input.
    largest_bytes INTEGER -- The larger of its input and its output.
);
CREATE INDEX collectives_by_layer ON collectives (layer_id);

CREATE TABLE kept_rows (
    -- What a view that reads single events gave for a layer, before that became a summary. The view gives it still.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    view_name TEXT NOT NULL, -- The view.
    content TEXT NOT NULL -- JSON array of its rows. Ids count from the layer's lowest.
);
CREATE INDEX kept_rows_by_view ON kept_rows (layer_id, view_name);

CREATE TABLE sample_metrics (
    -- One of the things that a layer's stacks are weighed in. The view metrics adds their totals.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    name TEXT NOT NULL, -- The metric.
    unit TEXT NOT NULL, -- Its unit.
    is_default INTEGER NOT NULL -- 1 for exactly one of a layer's.
);
CREATE INDEX sample_metrics_by_layer ON sample_metrics (layer_id);

CREATE TABLE sample_weights (
    -- What the work of one thread in one stack weighs in one metric.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    metric_id INTEGER NOT NULL REFERENCES sample_metrics, -- The metric.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The thread.
    stack_id INTEGER NOT NULL REFERENCES stacks, -- The stack.
    weight INTEGER NOT NULL -- In the metric's unit. A profile of differences has negative ones.
);
CREATE INDEX sample_weights_by_metric ON sample_weights (layer_id, metric_id);

CREATE TABLE _session (
    -- What the session knows of itself.
    id INTEGER PRIMARY KEY, -- Always 1.
    format_version INTEGER NOT NULL, -- As in the file's header, which a dump leaves out.
    views_hash INTEGER, -- Of the definitions of the views.
    views_release TEXT -- The tsdb that made them.
);

CREATE TABLE _id_marks (
    -- The highest id ever given out in one table.
    table_name TEXT PRIMARY KEY, -- The table.
    id INTEGER NOT NULL -- The id.
) WITHOUT ROWID;

-- Old layers.
UPDATE layers SET traits = CASE format
    WHEN 'chrome' THEN 'trace' WHEN 'etw' THEN 'sample_windows' WHEN 'metal' THEN 'stages' WHEN 'stalls' THEN 'stalls' ELSE '' END;

UPDATE tracks SET is_idle = 1 WHERE tid IS 0 AND layer_id IN (SELECT id FROM layers WHERE format = 'etw');
UPDATE tracks SET is_idle = 1 WHERE id IN (
    SELECT r.track_id FROM interval_ranges r
    WHERE NOT EXISTS (
        SELECT 1 FROM intervals i WHERE i.id BETWEEN r.first_interval_id AND r.last_interval_id
            AND NOT (i.category IS 'Trace' AND i.name GLOB 'PyTorch Profiler*')));

UPDATE name_totals SET role = CASE
    WHEN category IN ('cpu_op', 'user_annotation', 'Operator') THEN CASE
        WHEN name GLOB 'ProfilerStep#[0-9]*' THEN 'step'
        WHEN name GLOB 'autograd::engine::evaluate_function*' THEN 'engine'
        WHEN name GLOB 'enumerate(DataLoader)*' THEN 'input'
        WHEN category = 'user_annotation' THEN 'annotation'
        ELSE 'op' END
    WHEN category IN ('cuda_driver', 'Runtime') OR category GLOB '*_runtime' THEN iif(name GLOB '*Synchronize*', 'wait', 'call')
    WHEN category = 'cuda_sync' THEN 'sync_record'
    WHEN category = 'python_function' THEN iif(name GLOB 'nn.Module: *', 'module', 'frame') END
WHERE activity IS NULL AND layer_id IN (SELECT id FROM layers WHERE format = 'chrome');

UPDATE name_totals SET role = iif(category GLOB 'hitches*', 'hitch', 'hang')
WHERE category IN ('potential-hangs', 'hangs', 'hitches', 'hitches-summary')
    AND layer_id IN (SELECT id FROM layers WHERE format = 'xctrace');

UPDATE name_totals SET idle_ns = (
    SELECT coalesce(sum(i.self_ns), 0)
    FROM tracks t CROSS JOIN interval_ranges r ON r.layer_id = t.layer_id AND r.track_id = t.id
    CROSS JOIN intervals i ON i.id BETWEEN r.first_interval_id AND r.last_interval_id
    WHERE t.layer_id = name_totals.layer_id AND t.is_idle AND i.name = name_totals.name)
WHERE category = 'Trace';

INSERT INTO sample_metrics (layer_id, name, unit, is_default)
SELECT layer_id, name, unit, row_number() OVER (PARTITION BY layer_id ORDER BY place) = 1
FROM (
    SELECT s.layer_id, iif(s.weight_unit = 'ns', 'time', s.weight_unit) AS name, s.weight_unit AS unit, min(s.id) AS place
    FROM layers l CROSS JOIN samples s ON s.layer_id = l.id
    WHERE l.format = 'xctrace' AND s.weight_unit IS NOT NULL GROUP BY s.layer_id, s.weight_unit
    UNION ALL
    SELECT DISTINCT layer_id, 'samples', 'samples', 1 << 62 FROM sample_totals
    UNION ALL
    SELECT id, 'stalled', 'ns', 0 FROM layers WHERE format = 'stalls');

INSERT INTO sample_weights (layer_id, metric_id, track_id, stack_id, weight)
SELECT m.layer_id, m.id, s.track_id, s.stack_id, sum(s.weight >> 32) * 4294967296 + sum(s.weight & 4294967295)
FROM sample_metrics m CROSS JOIN samples s ON s.layer_id = m.layer_id AND s.weight_unit = m.unit
WHERE m.name NOT IN ('samples', 'stalled')
GROUP BY m.id, s.track_id, s.stack_id
UNION ALL
SELECT m.layer_id, m.id, n.track_id, n.stack_id, sum(n.samples)
FROM sample_metrics m CROSS JOIN sample_totals n ON n.layer_id = m.layer_id CROSS JOIN tracks t ON t.id = n.track_id
WHERE m.name = 'samples' AND NOT t.is_idle
GROUP BY m.id, n.track_id, n.stack_id
UNION ALL
SELECT m.layer_id, m.id, s.track_id, r.stack_id, sum(r.weight_ms) * 1000000
FROM sample_metrics m CROSS JOIN stall_reports r ON r.layer_id = m.layer_id CROSS JOIN stalls s ON s.id = r.stall_id
WHERE m.name = 'stalled'
GROUP BY m.id, s.track_id, r.stack_id;
