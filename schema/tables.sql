-- The tables of a session as they are today. A change here needs a step in migrations/.
-- Comments stand inside each statement, where the sqlite3 shell's .schema shows them.
-- `tsdb merge` follows the REFERENCES clauses, so a table comes after those it refers to.

CREATE TABLE layers (
    -- One imported capture.
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- Never reused.
    name TEXT NOT NULL UNIQUE, -- What commands and views call the layer.
    run TEXT, -- Label shared by the layers that measure one build.
    repeat INTEGER, -- Which execution of the run this is, from 1.
    rank INTEGER, -- Which rank or node of that execution.
    format TEXT NOT NULL, -- The reader that took it, as named by --format. Only a label.
    source TEXT NOT NULL, -- The capture's path as given, or - for standard input.
    target_pid INTEGER, -- The only process kept, from --pid or a table of contents.
    start_ns INTEGER, -- Earliest time, in ns on the capture's clock.
    end_ns INTEGER, -- Latest time, in ns on the capture's clock.
    imported_at TEXT NOT NULL, -- ISO 8601, in UTC.
    metadata TEXT NOT NULL, -- JSON object: what the capture says about itself.
    content_hash TEXT NOT NULL, -- XXH3 of the decompressed capture, in hexadecimal.
    import_options TEXT NOT NULL, -- JSON object: the options that shaped the layer, and what `tsdb record` measured.
    recording TEXT, -- xctrace: the same for exports that share a table of contents.
    table_names TEXT, -- xctrace: the exported tables, joined by commas.
    source_path TEXT, -- The source as an absolute path; NULL for standard input, or if it was not recorded.
    traits TEXT NOT NULL DEFAULT '', -- What its reader looked for, and for a summary what it had. Ask the view layer_contents.
    explanations INTEGER NOT NULL DEFAULT 0, -- 1 once it has its derived tables. See derived_version.
    is_summary INTEGER NOT NULL DEFAULT 0, -- 1 if its single events were left out, by --summary.
    history_place INTEGER, -- Orders the runs in history. The layers of a run share it; NULL outside a run.
    reader_version INTEGER NOT NULL DEFAULT 1, -- Version of the readers that took it. The view stale_layers says if that matters.
    derived_version INTEGER NOT NULL DEFAULT 0, -- Version of the rules that made its derived tables; 0 if it has none yet.
    reader_rules TEXT -- Which of the readers' changed rules applied to it, separated by spaces; NULL if not recorded.
);
CREATE INDEX layers_by_run ON layers (run, repeat);
CREATE INDEX layers_by_content ON layers (content_hash);
CREATE INDEX layers_by_rank ON layers (run, rank);

CREATE TABLE import_notes (
    -- One kind of thing that an import skipped or repaired.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    code TEXT NOT NULL, -- Stable name of the kind.
    count INTEGER NOT NULL, -- How many there were.
    message TEXT NOT NULL -- What happened, with the place of the first one.
);
CREATE INDEX import_notes_by_layer ON import_notes (layer_id);

CREATE TABLE tags (
    -- One --tag of a layer, such as its commit or machine.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    key TEXT NOT NULL, -- What comes before the =.
    value TEXT NOT NULL -- What comes after it.
);
CREATE INDEX tags_by_layer ON tags (layer_id, key);

CREATE TABLE tracks (
    -- One row of a timeline.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    kind TEXT NOT NULL, -- thread, gpu, async or other.
    pid, -- Process id: an integer, or text where the capture has text.
    tid, -- Thread id, stream or shard: an integer, or text likewise.
    process_name TEXT, -- The process, or for stalls the host.
    name TEXT, -- The thread, stream or channel.
    gpu_channel TEXT, -- xctrace: the GPU channel of the track's rows.
    gpu_state TEXT, -- xctrace: their GPU state.
    table_name TEXT, -- xctrace: their table.
    is_idle INTEGER NOT NULL DEFAULT 0 -- 1 if it is no work: an idle thread, or a profiler's span of its own recording.
);
CREATE INDEX tracks_by_layer ON tracks (layer_id);

CREATE TABLE argument_sets (
    -- The part of event arguments that repeats. Read arguments through the views named *_details.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    template TEXT NOT NULL, -- JSON as a printf format, with %d for each of an event's argument_values.
    input_shapes TEXT -- JSON: the op's input shapes, if these arguments have them.
);
CREATE INDEX argument_sets_by_layer ON argument_sets (layer_id);

CREATE TABLE intervals (
    -- One span that is not a launch. To read one layer's without passing the others, use interval_details.
    id INTEGER PRIMARY KEY, -- Row id. A parent's is lower than its children's.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The track.
    parent_id INTEGER REFERENCES intervals, -- The innermost span on the track that holds this one whole.
    depth INTEGER NOT NULL, -- Number of ancestors; for xctrace, the exported lane.
    category TEXT, -- The event's category, or the xctrace table.
    name TEXT NOT NULL, -- The span's name.
    start_ns INTEGER NOT NULL, -- Start, in ns.
    duration_ns INTEGER NOT NULL, -- Length, in ns.
    self_ns INTEGER NOT NULL, -- Length less the union of its children, in ns.
    parent_op_id INTEGER REFERENCES intervals, -- The innermost op that holds this span whole.
    argument_set_id INTEGER REFERENCES argument_sets, -- The repeating part of its arguments.
    argument_values TEXT, -- JSON array: the integers that complete them.
    command_buffer INTEGER -- xctrace: the Metal command buffer's id.
);
CREATE INDEX intervals_by_parent ON intervals (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE interval_ranges (
    -- One track's intervals, whose ids follow each other. That spares intervals an index by layer.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The track.
    first_interval_id INTEGER NOT NULL REFERENCES intervals, -- The lowest id.
    last_interval_id INTEGER NOT NULL REFERENCES intervals -- The highest.
);
CREATE UNIQUE INDEX interval_ranges_by_track ON interval_ranges (layer_id, track_id);

CREATE TABLE steps (
    -- One op named ProfilerStep#N. The view step_summary has the steps, whatever marks them.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    interval_id INTEGER NOT NULL REFERENCES intervals -- The op.
);
CREATE INDEX steps_by_layer ON steps (layer_id);

CREATE TABLE launches (
    -- One kernel, copy or memset on a GPU.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The stream's track.
    kind TEXT NOT NULL, -- kernel, memcpy or memset.
    activity TEXT NOT NULL, -- compute, communication (NCCL and RCCL kernels) or memory.
    device, -- Device number, or else the pid.
    stream_id, -- Stream number.
    correlation_id INTEGER, -- The correlation, or else the external id.
    start_ns INTEGER, -- Start, in ns; NULL if the profiler lost it.
    duration_ns INTEGER NOT NULL, -- Length, in ns.
    start_us REAL, -- Start, in us.
    duration_us REAL NOT NULL, -- Length, in us.
    attribution TEXT NOT NULL, -- The rule that found its op; see kernel_ops.method.
    call_interval_id INTEGER REFERENCES intervals, -- The API call that queued it.
    op_interval_id INTEGER REFERENCES intervals, -- The op that launched it.
    step_interval_id INTEGER REFERENCES intervals, -- The profiler step of that call.
    forward_interval_id INTEGER REFERENCES intervals, -- In a backward pass, the forward op that it serves.
    grid_x INTEGER, -- Grid size, in blocks.
    grid_y INTEGER, -- Grid size, in blocks.
    grid_z INTEGER, -- Grid size, in blocks.
    block_x INTEGER, -- Block size, in threads.
    block_y INTEGER, -- Block size, in threads.
    block_z INTEGER, -- Block size, in threads.
    bytes INTEGER, -- Bytes copied or set.
    event_category TEXT, -- The event's category.
    argument_set_id INTEGER REFERENCES argument_sets, -- The repeating part of its arguments.
    argument_values TEXT, -- JSON array: the integers that complete them.
    kernel_name TEXT NOT NULL -- The full name. Last, since it can run to pages.
);
CREATE INDEX launches_by_track ON launches (layer_id, track_id);
CREATE INDEX launches_by_step ON launches (step_interval_id) WHERE step_interval_id IS NOT NULL;

CREATE TABLE name_totals (
    -- The intervals or launches of one category and name, summed.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    activity TEXT, -- As in launches; NULL for intervals.
    category TEXT, -- Their category.
    name TEXT NOT NULL, -- Their name.
    count INTEGER NOT NULL, -- How many there are.
    total_ns INTEGER NOT NULL, -- Their lengths summed, in ns.
    self_ns INTEGER NOT NULL, -- Their self times summed, in ns.
    role TEXT, -- For intervals: op, engine, annotation, step, input, call, wait, frame, module, sync_record, hang or hitch.
    idle_ns INTEGER NOT NULL DEFAULT 0, -- The part of self_ns on tracks that are no work, in ns.
    async_ns INTEGER NOT NULL DEFAULT 0, -- The part of self_ns in async spans, in ns.
    async_covered_ns INTEGER NOT NULL DEFAULT 0 -- The union of those spans, in ns.
);
CREATE INDEX name_totals_by_layer ON name_totals (layer_id, activity);

CREATE TABLE ops (
    -- One op name, over all its calls. Annotations count as ops.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    name TEXT NOT NULL, -- The op's name.
    event_category TEXT, -- cpu_op, Operator or user_annotation.
    module_path TEXT, -- The module of the earliest call that names one.
    input_shapes TEXT, -- JSON: the shapes of the earliest call that has them.
    calls INTEGER NOT NULL, -- How many calls.
    cpu_time_us REAL NOT NULL, -- All calls summed, in us. An op that calls itself counts twice.
    self_cpu_time_us REAL NOT NULL, -- The same less nested ops and launch calls, in us.
    gpu_time_us REAL NOT NULL, -- The launches attributed to it, in us.
    cpu_time_ns INTEGER NOT NULL, -- cpu_time_us, in ns.
    self_cpu_time_ns INTEGER NOT NULL, -- self_cpu_time_us, in ns.
    gpu_time_ns INTEGER NOT NULL, -- gpu_time_us, in ns.
    total_gpu_time_ns INTEGER NOT NULL -- Its launches and those of the ops inside it, each once, in ns.
);
CREATE INDEX ops_by_layer ON ops (layer_id);

CREATE TABLE op_kernel_map (
    -- The launches of one kernel name by one op.
    op_id INTEGER NOT NULL REFERENCES ops, -- The op.
    kernel_name TEXT NOT NULL, -- The kernel, copy or memset.
    launches INTEGER NOT NULL, -- How many launches.
    gpu_time_us REAL NOT NULL, -- Their lengths summed, in us.
    gpu_time_ns INTEGER NOT NULL -- The same, in ns.
);
CREATE INDEX op_kernel_map_by_op ON op_kernel_map (op_id);

CREATE TABLE modules (
    -- One nn.Module, from the Python frames of its calls.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    name TEXT NOT NULL, -- The frame's name, such as "nn.Module: Linear_0".
    calls INTEGER NOT NULL, -- How many calls.
    cpu_time_ns INTEGER NOT NULL, -- All calls summed, in ns.
    self_cpu_time_ns INTEGER NOT NULL, -- The same less the modules inside it, in ns.
    gpu_time_ns INTEGER NOT NULL, -- Launches made in it and in no module inside it, in ns.
    total_gpu_time_ns INTEGER NOT NULL -- All launches made in it, in ns.
);
CREATE INDEX modules_by_layer ON modules (layer_id);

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
    flops INTEGER, -- The floating-point operations of all those calls; NULL if unknown.
    bytes INTEGER, -- As in op_rates.
    precision TEXT, -- As in op_rates.
    obstacle TEXT -- unaligned sizes or strided inputs, which slow kernels down.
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
    step_median_ns INTEGER NOT NULL, -- Their median, in ns.
    trimmed_ns INTEGER, -- The mean of the middle half of the calls, in ns; NULL in a summary from an older version.
    step_trimmed_ns INTEGER -- The same of those inside profiler steps.
);
CREATE INDEX call_groups_by_layer ON call_groups (layer_id);

CREATE TABLE path_totals (
    -- The time on the critical path of one step, category and name.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    step INTEGER, -- As in step_summary.
    category TEXT NOT NULL, -- As in critical_path.
    name TEXT NOT NULL, -- As in critical_path.
    duration_ns INTEGER NOT NULL, -- In ns.
    aside TEXT -- warm-up, or ending for what follows the last step; NULL for what the verdict is about.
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
    step INTEGER, -- As in step_summary.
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
    -- One step and its launches. The view step_summary adds the step's time.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    pid, -- The process.
    step INTEGER NOT NULL, -- As in step_summary.
    start_ns INTEGER NOT NULL, -- Start, in ns.
    wall_ns INTEGER NOT NULL, -- Length on the CPU, in ns.
    end_ns INTEGER NOT NULL, -- Its end or that of its last launch, whichever is later, in ns.
    launches INTEGER NOT NULL, -- How many launches.
    gpu_busy_ns INTEGER NOT NULL, -- Their union on each device, summed, in ns.
    name TEXT NOT NULL DEFAULT 'ProfilerStep', -- As in step_summary.
    phase TEXT, -- As in step_summary.
    batch INTEGER, -- As in step_summary.
    held_ns INTEGER NOT NULL DEFAULT 0, -- How long a first step waited for work that was queued before the capture, in ns.
    is_warm_up INTEGER NOT NULL DEFAULT 0 -- As in step_summary.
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

CREATE TABLE instants (
    -- One instant event.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The track.
    category TEXT, -- The event's category.
    name TEXT NOT NULL, -- The event's name.
    time_ns INTEGER NOT NULL, -- When, in ns.
    argument_set_id INTEGER REFERENCES argument_sets, -- The repeating part of its arguments.
    argument_values TEXT, -- JSON array: the integers that complete them.
    scope TEXT -- t for the thread, p for the process, g for everything.
);
CREATE INDEX instants_by_layer ON instants (layer_id);

CREATE TABLE counters (
    -- One reading of a counter. Its series are its arguments; see counter_values.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The track.
    category TEXT, -- The event's category.
    name TEXT NOT NULL, -- The counter's name.
    time_ns INTEGER NOT NULL, -- When, in ns.
    argument_set_id INTEGER REFERENCES argument_sets, -- The repeating part of its arguments.
    argument_values TEXT, -- JSON array: the integers that complete them.
    counter_id TEXT -- Tells apart counters of one name.
);
CREATE INDEX counters_by_layer ON counters (layer_id);

CREATE TABLE flows (
    -- One point of an arrow between spans. Points with one category and flow_id form a flow.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The track.
    category TEXT, -- The event's category.
    name TEXT NOT NULL, -- The event's name.
    time_ns INTEGER NOT NULL, -- When, in ns.
    argument_set_id INTEGER REFERENCES argument_sets, -- The repeating part of its arguments.
    argument_values TEXT, -- JSON array: the integers that complete them.
    flow_id TEXT, -- The id as written; a local id has its pid and a colon in front.
    phase TEXT NOT NULL, -- s for the start, t for a step, f for the finish.
    binding TEXT -- e if a finish belongs to the enclosing span, not the next one.
);
CREATE INDEX flows_by_layer ON flows (layer_id);

CREATE TABLE frames (
    -- One distinct stack frame.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    module TEXT, -- The binary's file name.
    address TEXT, -- In hexadecimal, since kernel addresses do not fit an integer.
    symbol TEXT, -- The function; the innermost one where code was inlined.
    file TEXT, -- Source file.
    line INTEGER, -- Source line.
    location TEXT AS (coalesce(module || '+' || address, address, symbol)), -- Such as libc.so.6+0x1a28f.
    name TEXT AS (coalesce(symbol, location)) -- The symbol, or else the location.
);
CREATE INDEX frames_by_layer ON frames (layer_id);

CREATE TABLE inlined_callers (
    -- One function into which a frame's symbol was inlined.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    frame_id INTEGER NOT NULL REFERENCES frames, -- The frame.
    depth INTEGER NOT NULL, -- 1 for the symbol's direct caller, rising outwards.
    symbol TEXT NOT NULL, -- The function.
    file TEXT, -- Source file of the call.
    line INTEGER -- Source line of the call.
);
CREATE INDEX inlined_callers_by_frame ON inlined_callers (layer_id, frame_id);

CREATE TABLE stacks (
    -- One distinct stack. The view stack_frames lists its frames as rows.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    leaf_frame_id INTEGER REFERENCES frames, -- The innermost frame past the opening.
    opening INTEGER NOT NULL, -- How many innermost frames are the stall detector's own.
    frame_ids TEXT NOT NULL -- JSON array of frames.id, innermost first.
);
CREATE INDEX stacks_by_layer ON stacks (layer_id);

CREATE TABLE samples (
    -- One sample of a thread's stack.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The thread.
    stack_id INTEGER NOT NULL REFERENCES stacks, -- The stack, which may be empty.
    time_ns INTEGER, -- When, in ns; NULL if the capture has no times, or ticks of unknown frequency.
    qpc INTEGER, -- ETW JSON lines: when, in clock ticks.
    processor INTEGER, -- The CPU that it ran on.
    count INTEGER NOT NULL, -- How many samples the row counts as.
    weight INTEGER, -- xctrace: what the sample stands for, in weight_unit.
    weight_unit TEXT, -- ns, cycles or events.
    state TEXT -- The thread's state, if the capture says. A sample in any but Running is no work.
);
CREATE INDEX samples_by_layer ON samples (layer_id);

CREATE TABLE sample_totals (
    -- The samples of one thread, processor and stack, summed.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The thread.
    stack_id INTEGER NOT NULL REFERENCES stacks, -- The stack.
    processor INTEGER, -- The CPU.
    samples INTEGER NOT NULL, -- Their counts summed.
    first_time INTEGER NOT NULL, -- The earliest one's qpc, or else its time_ns; 0 if samples have neither.
    last_time INTEGER NOT NULL, -- The latest one's, likewise.
    blocked_samples INTEGER NOT NULL DEFAULT 0 -- Those of them whose state is not Running.
);
CREATE INDEX sample_totals_by_track ON sample_totals (layer_id, track_id);

CREATE TABLE sample_metrics (
    -- One of the things that a layer's stacks are weighed in. The view metrics adds their totals.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    name TEXT NOT NULL, -- The metric.
    unit TEXT NOT NULL, -- Its unit.
    is_default INTEGER NOT NULL, -- 1 for exactly one of a layer's.
    base_total INTEGER -- In a profile of differences that marks its base, that base's total.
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

CREATE TABLE app_events (
    -- One Frame, Marker or Snapshot that a program wrote to ETW.
    id INTEGER PRIMARY KEY, -- Row id, in the order of the file's lines.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    pid INTEGER NOT NULL, -- The process.
    event TEXT NOT NULL, -- Frame, Marker or Snapshot.
    name TEXT, -- A frame's kind, or a marker's name.
    qpc INTEGER NOT NULL, -- When, in clock ticks.
    time_ns INTEGER, -- When, in ns; NULL if the process gives no frequency.
    frequency INTEGER, -- Ticks a second, as a frame gives it.
    core INTEGER -- A snapshot's core.
);
CREATE INDEX app_events_by_process ON app_events (layer_id, pid);

CREATE TABLE snapshot_values (
    -- One running total in a snapshot.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    app_event_id INTEGER NOT NULL REFERENCES app_events, -- The snapshot.
    counter TEXT NOT NULL, -- The counter's name.
    value NUMERIC NOT NULL -- Its total so far, in the counter's own unit.
);
CREATE INDEX snapshot_values_by_event ON snapshot_values (layer_id, app_event_id);

CREATE TABLE command_buffers (
    -- One command buffer in a Metal log.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    command_buffer INTEGER NOT NULL, -- Its number in the log.
    batch_rows INTEGER, -- The header's rows field.
    encoder_spans INTEGER NOT NULL, -- How many stages it has.
    gpu_ms REAL NOT NULL -- Its GPU time as the server measured it, in ms.
);
CREATE INDEX command_buffers_by_layer ON command_buffers (layer_id);

CREATE TABLE stages (
    -- One encoder span in a Metal log. All lie on the layer's one gpu track.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    command_buffer INTEGER NOT NULL, -- Its command buffer's number.
    stage INTEGER NOT NULL, -- Its position in that buffer, from 0.
    start_ns INTEGER NOT NULL, -- Start, in ns.
    duration_ns INTEGER NOT NULL, -- Length, in ns.
    dispatches INTEGER NOT NULL, -- How many kernels it dispatched.
    first_kernel TEXT NOT NULL, -- The first of them.
    last_kernel TEXT NOT NULL -- The last of them.
);
CREATE INDEX stages_by_buffer ON stages (layer_id, command_buffer);

CREATE TABLE stalls (
    -- One reactor stall, however often it was reported.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    track_id INTEGER NOT NULL REFERENCES tracks, -- The shard's track.
    host TEXT, -- From the log's prefix.
    pid INTEGER, -- From the log's prefix.
    shard INTEGER, -- The shard that stalled.
    duration_ms INTEGER NOT NULL, -- The length in its last report, in ms.
    reports INTEGER NOT NULL, -- How many reports it had.
    scheduling_group TEXT, -- The group that was running.
    logged_at TEXT, -- Its first report's time in ISO 8601, with a year and zone only if the log has them.
    start_ns INTEGER -- That time less that report's length, in ns since 1970. No zone means UTC, no year 1970.
);
CREATE INDEX stalls_by_track ON stalls (layer_id, track_id);

CREATE TABLE stall_reports (
    -- One report of a stall.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    stall_id INTEGER NOT NULL REFERENCES stalls, -- The stall.
    line INTEGER NOT NULL, -- Its line in the log.
    reported_ms INTEGER NOT NULL, -- The stall's length so far, in ms.
    weight_ms INTEGER NOT NULL, -- The part of that since the report before, in ms.
    reported_at TEXT, -- Its time, written like stalls.logged_at.
    stack_id INTEGER NOT NULL REFERENCES stacks, -- The user stack, which may be empty.
    kernel_stack_id INTEGER REFERENCES stacks -- The kernel callstack.
);
CREATE INDEX stall_reports_by_layer ON stall_reports (layer_id);

CREATE TABLE _views (
    -- The views that tsdb made, so that an upgrade replaces no others.
    name TEXT NOT NULL, -- The view's name.
    definition_hash INTEGER -- Of its SQL as made, which tells whether a user has rewritten it.
);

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
