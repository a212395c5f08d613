-- Adds: each run's place in history, the versions of the readers and rules behind each layer, and totals of functions

ALTER TABLE layers ADD COLUMN history_place INTEGER
    /* Orders the runs in history. The layers of a run share it; NULL outside a run. */;
ALTER TABLE layers ADD COLUMN reader_version INTEGER NOT NULL DEFAULT 1
    /* Version of the readers that took it. The view stale_layers says if that matters. */;
ALTER TABLE layers ADD COLUMN derived_version INTEGER NOT NULL DEFAULT 0
    /* Version of the rules that made its derived tables; 0 if it has none yet. */;
ALTER TABLE layers ADD COLUMN reader_rules TEXT
    /* Which of the readers' changed rules applied to it, separated by spaces; NULL if not recorded. */;
ALTER TABLE sample_metrics ADD COLUMN base_total INTEGER
    /* In a profile of differences that marks its base, that base's total. */;
ALTER TABLE call_groups ADD COLUMN trimmed_ns INTEGER
    /* The mean of the middle half of the calls, in ns; NULL in a summary from an older version. */;
ALTER TABLE call_groups ADD COLUMN step_trimmed_ns INTEGER
    /* The same of those inside profiler steps. */;
ALTER TABLE step_totals ADD COLUMN name TEXT NOT NULL DEFAULT 'ProfilerStep'
    /* As in step_summary. */;
ALTER TABLE step_totals ADD COLUMN phase TEXT
    /* As in step_summary. */;
ALTER TABLE step_totals ADD COLUMN batch INTEGER
    /* As in step_summary. */;
ALTER TABLE step_totals ADD COLUMN held_ns INTEGER NOT NULL DEFAULT 0
    /* How long a first step waited for work that was queued before the capture, in ns. */;
ALTER TABLE step_totals ADD COLUMN is_warm_up INTEGER NOT NULL DEFAULT 0
    /* As in step_summary. */;
ALTER TABLE path_totals ADD COLUMN aside TEXT
    /* warm-up, or ending for what follows the last step; NULL for what the verdict is about. */;
ALTER TABLE op_variants ADD COLUMN bytes INTEGER
    /* As in op_rates. */;
ALTER TABLE op_variants ADD COLUMN precision TEXT
    /* As in op_rates. */;
ALTER TABLE op_variants ADD COLUMN obstacle TEXT
    /* unaligned sizes or strided inputs, which slow kernels down. */;
ALTER TABLE name_totals ADD COLUMN async_ns INTEGER NOT NULL DEFAULT 0
    /* The part of self_ns in async spans, in ns. */;
ALTER TABLE name_totals ADD COLUMN async_covered_ns INTEGER NOT NULL DEFAULT 0
    /* The union of those spans, in ns. */;

CREATE TABLE _metric_totals (
    -- What one metric's weights summed to. Most cannot be derived again, so this is how `tsdb check` sees a change.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    metric_id INTEGER NOT NULL REFERENCES sample_metrics, -- The metric.
    total INTEGER NOT NULL -- In its unit.
);
CREATE INDEX _metric_totals_by_layer ON _metric_totals (layer_id);

CREATE TABLE _step_spans (
    -- The span of one step, whatever marks it.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    interval_id INTEGER NOT NULL REFERENCES intervals, -- The span.
    step INTEGER NOT NULL -- As in step_summary.
);
CREATE INDEX _step_spans_by_interval ON _step_spans (layer_id, interval_id);

CREATE TABLE _functions (
    -- One function of a layer's stacks. The tables below know it by its number, since a name can be very long.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    number INTEGER NOT NULL, -- From 0 in each layer.
    name TEXT NOT NULL, -- As frames.name, or an inlined caller's symbol, or <no stack>.
    is_own INTEGER NOT NULL -- 1 for the program's own code.
);
CREATE INDEX _functions_by_number ON _functions (layer_id, number);

CREATE TABLE _function_totals (
    -- What one function weighs in one metric.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    metric_id INTEGER NOT NULL REFERENCES sample_metrics, -- The metric.
    function INTEGER NOT NULL, -- Its number.
    self INTEGER NOT NULL, -- As in symbol_summary.
    total INTEGER NOT NULL, -- As in symbol_summary.
    depth REAL NOT NULL, -- Its mean distance from the root.
    callees TEXT -- JSON object: by the number of each function that it calls, the weight of the stacks with that call.
);
CREATE INDEX _function_totals_by_metric ON _function_totals (layer_id, metric_id);

CREATE TABLE _module_totals (
    -- What one module weighs in one metric.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    metric_id INTEGER NOT NULL REFERENCES sample_metrics, -- The metric.
    module TEXT, -- As in binary_summary.
    self INTEGER NOT NULL, -- As in binary_summary.
    total INTEGER NOT NULL -- As in binary_summary.
);
CREATE INDEX _module_totals_by_metric ON _module_totals (layer_id, metric_id);

CREATE TABLE _owner_totals (
    -- One of the costliest functions of the program's own in one metric, with the library code under it.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    metric_id INTEGER NOT NULL REFERENCES sample_metrics, -- The metric.
    function INTEGER, -- Its number; NULL for the stacks that have only addresses.
    code TEXT NOT NULL, -- own; library if the program's code is not on its stacks; broken if they end too soon to tell.
    total INTEGER NOT NULL, -- The weight of its stacks.
    whole INTEGER NOT NULL, -- That of all stacks but V8's (idle), without their signs.
    through INTEGER, -- The library function under it with the most, if that is over a quarter.
    through_total INTEGER NOT NULL, -- That function's part.
    caller INTEGER -- The function that brings over half of it.
);
CREATE INDEX _owner_totals_by_layer ON _owner_totals (layer_id);

CREATE TABLE _savings (
    -- What one remedy would save, by a replay. The view findings words it.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    rule TEXT NOT NULL, -- As in findings.
    variant TEXT, -- Which of the rule's advice fits.
    subject TEXT, -- As in findings.
    detail TEXT, -- The Python frame or op around it.
    count INTEGER NOT NULL, -- How many calls or launches, in a step if there are steps.
    saving_ns INTEGER NOT NULL, -- As in findings.
    whole_ns INTEGER NOT NULL, -- A step, or the capture without its warm-up, in ns.
    per TEXT, -- As in findings.
    next_limit TEXT -- The category that would then have most of the critical path, if it has not now.
);
CREATE INDEX _savings_by_layer ON _savings (layer_id);

CREATE TABLE _compile_totals (
    -- One of the costliest things in a compiler's trace, with all that lies inside it.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    kind TEXT NOT NULL, -- header, template or function.
    name TEXT NOT NULL, -- Without a template's arguments.
    count INTEGER NOT NULL, -- How many spans.
    total_ns INTEGER NOT NULL -- Their union, in ns.
);
CREATE INDEX _compile_totals_by_layer ON _compile_totals (layer_id);

CREATE TABLE _memory_totals (
    -- One row of memory_holders.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    device_type INTEGER, -- PyTorch's number.
    device INTEGER, -- As in memory_holders.
    op_name TEXT, -- As in memory_holders.
    frame TEXT, -- As in memory_holders.
    allocations INTEGER, -- As in memory_holders.
    bytes INTEGER NOT NULL, -- As in memory_holders.
    growth_per_step_bytes INTEGER -- As in memory_holders.
);
CREATE INDEX _memory_totals_by_layer ON _memory_totals (layer_id);

CREATE TABLE _memory_levels (
    -- One row of memory_levels.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    device_type INTEGER, -- PyTorch's number.
    device INTEGER, -- As in memory_levels.
    time_ns INTEGER NOT NULL, -- As in memory_levels.
    events INTEGER NOT NULL, -- As in memory_levels.
    highest_bytes INTEGER NOT NULL, -- As in memory_levels.
    final_bytes INTEGER NOT NULL, -- As in memory_levels.
    reserved_bytes INTEGER -- As in memory_levels.
);
CREATE INDEX _memory_levels_by_layer ON _memory_levels (layer_id);

CREATE TABLE added_peaks (
    -- One device that you add to device_peaks, or put in place of one of its rows.
    id INTEGER PRIMARY KEY, -- Row id.
    device TEXT NOT NULL, -- As in device_peaks.
    tb_per_s REAL NOT NULL, -- As in device_peaks.
    fp64 REAL, -- As in device_peaks.
    fp32 REAL, -- As in device_peaks.
    tf32 REAL, -- As in device_peaks.
    fp16 REAL, -- As in device_peaks.
    bf16 REAL, -- As in device_peaks.
    fp8 REAL, -- As in device_peaks.
    int8 REAL, -- As in device_peaks.
    source TEXT -- As in device_peaks.
);

CREATE TABLE _hot_paths (
    -- One function on the hot path of one metric.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    metric_id INTEGER NOT NULL REFERENCES sample_metrics, -- The metric.
    depth INTEGER NOT NULL, -- As in hot_path.
    function INTEGER NOT NULL, -- Its number.
    total INTEGER NOT NULL -- As in hot_path.
);
CREATE INDEX _hot_paths_by_metric ON _hot_paths (layer_id, metric_id);

CREATE TABLE _place_totals (
    -- The part of one cost that lies in one place of the program, for comparisons.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    kind TEXT NOT NULL, -- op_cpu or op_gpu; frame, for the time in one that no op has; or lent, for an op's self time that frames have.
    name TEXT NOT NULL, -- The op or the frame.
    place TEXT, -- The function, module or annotation around the op; or the library function that the frame called.
    is_backward INTEGER NOT NULL, -- 1 in the backward pass.
    total_ns INTEGER NOT NULL, -- The cost, in ns.
    step_total_ns INTEGER NOT NULL -- The part of it inside profiler steps, in ns.
);
CREATE INDEX _place_totals_by_layer ON _place_totals (layer_id);

UPDATE layers SET history_place = (SELECT min(peer.id) FROM layers peer WHERE peer.run = layers.run);

-- Only the second release recorded absolute paths. A layer from standard input has none, and may be from either.
UPDATE layers SET derived_version = iif(explanations, 2, 0),
    reader_version = iif(source_path IS NULL AND format IN ('chrome', 'xctrace', 'metal', 'etw', 'stalls'), 1, 2);
