-- Adds: the critical path and its verdict, GPU gaps, sync points, op rates, time by module class and Python frame, typical costs and tags

ALTER TABLE layers ADD COLUMN source_path TEXT
    /* The source as an absolute path; NULL for standard input, or if it was not recorded. */;
ALTER TABLE layers ADD COLUMN traits TEXT NOT NULL DEFAULT ''
    /* What its reader looked for, found or not. Ask the view layer_contents. */;
ALTER TABLE layers ADD COLUMN explanations INTEGER NOT NULL DEFAULT 0
    /* The edition of the critical path and its kin that it has; 0 for none. */;
CREATE INDEX layers_by_content ON layers (content_hash);
ALTER TABLE tracks ADD COLUMN is_idle INTEGER NOT NULL DEFAULT 0
    /* 1 if it is no work: an idle thread, or a profiler's span of its own recording. */;
CREATE INDEX intervals_by_parent ON intervals (parent_id) WHERE parent_id IS NOT NULL;
ALTER TABLE name_totals ADD COLUMN role TEXT
    /* For intervals: op, engine, annotation, step, input, call, wait, frame, module or sync_record; else NULL. */;
ALTER TABLE samples ADD COLUMN state TEXT
    /* The thread's state, if the capture says. A sample in any but Running is no work. */;
ALTER TABLE sample_totals ADD COLUMN blocked_samples INTEGER NOT NULL DEFAULT 0
    /* Those of them whose state is not Running. */;
ALTER TABLE _views ADD COLUMN definition TEXT
    /* Its SQL as made, which tells whether a user has rewritten it. */;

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

CREATE TABLE op_variants (
    -- The calls of one op with the same input shapes and types. The view op_rates adds their rates.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    name TEXT NOT NULL, -- The op.
    input_shapes TEXT, -- JSON.
    input_types TEXT, -- JSON.
    calls INTEGER NOT NULL, -- How many calls.
    self_cpu_time_ns INTEGER NOT NULL, -- As in ops, in ns.
    gpu_time_ns INTEGER NOT NULL, -- As in ops, in ns.
    flops INTEGER -- The floating-point operations of all those calls; NULL if unknown.
);
CREATE INDEX op_variants_by_op ON op_variants (layer_id, name, input_shapes);

CREATE TABLE call_groups (
    -- The calls behind one cost that are alike. Comparisons read them through the view call_costs.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    kind TEXT NOT NULL, -- As in call_costs.
    name TEXT NOT NULL, -- As the capture has it.
    pid, -- The process that made the calls.
    input_shapes TEXT, -- JSON: the op's, or for a launch its op's.
    input_types TEXT, -- JSON, likewise.
    caller TEXT, -- The op of a launch or a launch call.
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
    -- The time on the critical path of one step, category and name. The view critical_path numbers the steps.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    step_interval_id INTEGER REFERENCES intervals, -- The step.
    category TEXT NOT NULL, -- As in critical_path.
    name TEXT NOT NULL, -- As in critical_path.
    duration_ns INTEGER NOT NULL -- In ns.
);
CREATE INDEX path_totals_by_layer ON path_totals (layer_id);

CREATE TABLE launch_gaps (
    -- One stretch in which a device ran nothing. The view gpu_gaps has its times and its cause.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    before_launch_id INTEGER NOT NULL REFERENCES launches, -- The launch whose end opened it.
    after_launch_id INTEGER NOT NULL REFERENCES launches, -- The launch whose start closed it.
    host_interval_id INTEGER REFERENCES intervals -- As gpu_gaps.host_op.
);
CREATE INDEX launch_gaps_by_layer ON launch_gaps (layer_id);

CREATE TABLE blocking_calls (
    -- One call that blocked until the GPU had caught up. The view sync_points sums them up.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    call_interval_id INTEGER NOT NULL REFERENCES intervals, -- The call.
    op_interval_id INTEGER REFERENCES intervals, -- The outermost op around it that is no annotation.
    frame_interval_id INTEGER REFERENCES intervals, -- The innermost Python frame around it outside PyTorch.
    step_interval_id INTEGER REFERENCES intervals -- The step.
);
CREATE INDEX blocking_calls_by_layer ON blocking_calls (layer_id);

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
