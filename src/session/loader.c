#include "session/loader.h"

#include <stdlib.h>

#include "base/sort.h"
#include "layer/arguments.h"
#include "layer/stacks.h"
#include "session/sql/query.h"

/* Rows that only an edit made alike become one record, so an id's place among the ids is not its record's index. */
typedef struct {
    VECTOR(int64_t) ids;   /* Rising. */
    VECTOR(Index) records; /* Empty while they are the same. */
} Places;

typedef struct {
    Layer *layer;
    RowSource *source;
    Places places[RECORD_KIND_COUNT];
    Interner buffer_numbers;
    FrameList frames;
    Query *row;
    int column; /* The next to be read. */
} Loader;

static void remember(Loader *loader, RecordKind kind, int64_t id, Index record) {
    Places *places = &loader->places[kind];
    while ((places->records.count || record != places->ids.count) && places->records.count <= places->ids.count)
        PUSH(places->records, places->records.count < places->ids.count ? places->records.count : record);
    PUSH(places->ids, id);
    if (record == loader->source->ids[kind].stored.count)
        PUSH(loader->source->ids[kind].stored, id);
}

static Index record_with_id(const Loader *loader, RecordKind kind, int64_t id) {
    const Places *places = &loader->places[kind];
    if (id == NO_NUMBER || !places->ids.count || id < places->ids.items[0])
        return NO_INDEX;
    uint64_t place = (uint64_t)id - (uint64_t)places->ids.items[0]; /* Right unless rows were deleted. */
    if (place >= places->ids.count || places->ids.items[place] != id)
        place = COUNT_UP_TO(places->ids, &id, integers_ascending, NULL) - 1;
    return places->ids.items[place] != id ? NO_INDEX
           : places->records.count        ? places->records.items[place]
                                          : (Index)place;
}

/* Each of these takes the row's next column, so no two may stand in one expression. */

static int64_t next_integer(Loader *loader) {
    return query_integer(loader->row, loader->column++);
}

static Text next_text(Loader *loader) {
    return query_text(loader->row, loader->column++);
}

static StringId next_string(Loader *loader) {
    return layer_string(loader->layer, next_text(loader));
}

static Index next_record(Loader *loader, RecordKind kind) {
    return record_with_id(loader, kind, next_integer(loader));
}

static Index next_label(Loader *loader) {
    StringId category = next_string(loader);
    return layer_label(loader->layer, category, next_string(loader));
}

static Arguments next_arguments(Loader *loader) {
    Index set = next_record(loader, RECORD_ARGUMENT_SET);
    return (Arguments){set, layer_keep_argument_values(loader->layer, next_text(loader))};
}

/* The place of the text among `names`, or else the last. */
static unsigned next_choice(Loader *loader, const char *const *names, unsigned count) {
    Text text = next_text(loader);
    unsigned choice = 0;
    while (choice + 1 < count && !text_is(text, names[choice]))
        choice++;
    return choice;
}

static void next_strings(Loader *loader, StringId *const *fields, size_t count) {
    for (size_t i = 0; i < count; i++)
        *fields[i] = next_string(loader);
}

static void next_integers(Loader *loader, int64_t *const *fields, size_t count) {
    for (size_t i = 0; i < count; i++)
        *fields[i] = next_integer(loader);
}

#define NEXT_STRINGS(loader, ...)                                                                                      \
    next_strings(loader, (StringId *[]){__VA_ARGS__}, COUNT_OF(((StringId *[]){__VA_ARGS__})))
#define NEXT_INTEGERS(loader, ...)                                                                                     \
    next_integers(loader, (int64_t *[]){__VA_ARGS__}, COUNT_OF(((int64_t *[]){__VA_ARGS__})))

static void load_own_row(Loader *loader) {
    Layer *layer = loader->layer;
    NEXT_INTEGERS(loader, &layer->start_ns, &layer->end_ns, &layer->rank, &layer->target_pid);
    layer->times_are_ticks = next_integer(loader) == 1;
    buffer_add(&layer->stored_traits, next_text(loader));
    layer->traits = buffer_string(&layer->stored_traits);
    layer->step_pattern = next_string(loader);
}

static void load_track(Loader *loader) {
    remember(loader, RECORD_TRACK, next_integer(loader), loader->layer->tracks.count);
    Track track = {.kind = next_choice(loader, track_kind_names, TRACK_KIND_COUNT)};
    NEXT_STRINGS(loader, &track.pid, &track.tid, &track.process_name, &track.name, &track.channel, &track.state,
                 &track.table_name);
    track.is_idle = next_integer(loader) == 1;
    PUSH(loader->layer->tracks, track);
}

static void load_argument_set(Loader *loader) {
    int64_t id = next_integer(loader);
    Index index = layer_argument_set_from_format(loader->layer, next_text(loader));
    remember(loader, RECORD_ARGUMENT_SET, id, index);
    ArgumentSet *set = &loader->layer->argument_sets.items[index];
    NEXT_STRINGS(loader, &set->input_shapes, &set->module_path);
}

static void load_role(Loader *loader) {
    Index label = next_label(loader);
    loader->layer->labels.items[label].role = role_named(next_text(loader));
}

static Span next_span(Loader *loader) {
    Span span = {.track = next_record(loader, RECORD_TRACK)};
    NEXT_INTEGERS(loader, &span.start_ns, &span.duration_ns);
    span.duration_ns = larger(0, smaller(span.duration_ns, TIME_LIMIT_NS));
    span.arguments = next_arguments(loader);
    span.label = next_label(loader);
    return span;
}

static void load_interval(Loader *loader) {
    Layer *layer = loader->layer;
    int64_t id = next_integer(loader);
    Span span = next_span(loader);
    if (span.track == NO_INDEX)
        return;
    if (layer->tracks.items[span.track].kind == TRACK_ASYNC)
        span.label = layer_plain_label(layer, span.label);
    Nesting nesting = {.self_ns = next_integer(loader)};
    nesting.parent = next_record(loader, RECORD_INTERVAL);
    nesting.parent_op = next_record(loader, RECORD_INTERVAL);
    nesting.depth = (Index)next_integer(loader);
    if (layer->tracks.items[span.track].table_name)
        PUSH(layer->interval_command_buffers, next_integer(loader));
    remember(loader, RECORD_INTERVAL, id, layer->intervals.count);
    PUSH(layer->nesting, nesting);
    PUSH(layer->intervals, span);
}

static void load_launch(Loader *loader) {
    static const char *const kinds[] = {"memcpy", "memset", "communication", "compute"};
    static const Role roles[] = {ROLE_MEMCPY, ROLE_MEMSET, ROLE_COLLECTIVE, ROLE_KERNEL};
    Layer *layer = loader->layer;
    int64_t id = next_integer(loader);
    Launch launch = {.span = next_span(loader), .external_id = NO_NUMBER};
    if (launch.span.track == NO_INDEX)
        return;
    layer->labels.items[launch.span.label].role = roles[next_choice(loader, kinds, COUNT_OF(kinds))];
    launch.method = next_choice(loader, method_names, METHOD_COUNT);
    LaunchShape shape = {0};
    NEXT_STRINGS(loader, &shape.device, &shape.stream);
    NEXT_INTEGERS(loader, &launch.correlation, &shape.bytes, &shape.grid[0], &shape.grid[1], &shape.grid[2],
                  &shape.block[0], &shape.block[1], &shape.block[2]);
    launch.shape = intern(&layer->launch_shapes, KEY(shape));
    Index *links[] = {&launch.call, &launch.op, &launch.step, &launch.forward_op};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        *links[i] = next_record(loader, RECORD_INTERVAL);
    if (launch.op != NO_INDEX && !role_is_op(span_role(layer, &layer->intervals.items[launch.op])))
        launch.op = NO_INDEX;
    remember(loader, RECORD_LAUNCH, id, layer->launches.count);
    PUSH(layer->launches, launch);
}

static void load_step(Loader *loader) {
    Step step = {.interval = next_record(loader, RECORD_INTERVAL)};
    step.number = next_integer(loader);
    if (step.interval != NO_INDEX)
        PUSH(loader->layer->steps, step);
}

static void load_point(Loader *loader) {
    Layer *layer = loader->layer;
    Point point = {.track = next_record(loader, RECORD_TRACK)};
    point.time_ns = next_integer(loader);
    point.label = next_label(loader);
    point.arguments = next_arguments(loader);
    point.id = next_string(loader);
    Text letters = next_text(loader);
    if (point.track == NO_INDEX || !letters.length)
        return;
    point.phase = letters.bytes[0];
    point.scope = letters.bytes[1];
    Points *points = point.phase == 'i' ? &layer->instants : point.phase == 'C' ? &layer->counters : &layer->flows;
    Label *label = &layer->labels.items[point.label];
    if (points == &layer->flows && is_backward_flow(layer_text(layer, label->category)))
        label->role = ROLE_BACKWARD_FLOW;
    PUSH(*points, point);
}

static void load_frame(Loader *loader) {
    remember(loader, RECORD_FRAME, next_integer(loader), loader->layer->frames.count);
    Frame frame = {0};
    NEXT_STRINGS(loader, &frame.module, &frame.symbol, &frame.file);
    frame.line = (uint32_t)larger(0, next_integer(loader));
    frame.has_address = parse_unsigned(next_text(loader), &frame.address);
    PUSH(loader->layer->frames, frame);
}

static void load_inlined_caller(Loader *loader) {
    InlinedCaller caller = {.frame = next_record(loader, RECORD_FRAME)};
    caller.depth = (Index)next_integer(loader);
    NEXT_STRINGS(loader, &caller.symbol, &caller.file);
    caller.line = (uint32_t)larger(0, next_integer(loader));
    if (caller.frame != NO_INDEX)
        PUSH(loader->layer->inlined_callers, caller);
}

static void load_stack(Loader *loader) {
    int64_t id = next_integer(loader), opening = next_integer(loader), frame;
    loader->frames.count = 0;
    for (Text ids = next_text(loader); parse_integer(text_trim(text_take_until(&ids, ',')), &frame);)
        if (record_with_id(loader, RECORD_FRAME, frame) != NO_INDEX)
            PUSH(loader->frames, record_with_id(loader, RECORD_FRAME, frame));
    Index stack = layer_stack(loader->layer, loader->frames.items, loader->frames.count);
    loader->layer->stack_openings.items[stack] = (Index)larger(0, smaller(opening, loader->frames.count));
    remember(loader, RECORD_STACK, id, stack);
}

static void load_sample(Loader *loader) {
    Sample sample = {.track = next_record(loader, RECORD_TRACK)};
    sample.stack = next_record(loader, RECORD_STACK);
    NEXT_INTEGERS(loader, &sample.time, &sample.amount);
    sample.processor = (int32_t)larger(-1, next_integer(loader));
    NEXT_STRINGS(loader, &sample.weight_unit, &sample.state);
    if (sample.track != NO_INDEX && sample.stack != NO_INDEX)
        PUSH(loader->layer->samples, sample);
}

static void load_metric(Loader *loader) {
    Layer *layer = loader->layer;
    int64_t id = next_integer(loader);
    Text name = next_text(loader);
    Index metric = layer_metric(layer, name, next_text(loader));
    layer->default_metric = next_integer(loader) == 1 ? metric : layer->default_metric;
    layer->metrics.items[metric].base_total = larger(0, next_integer(loader));
    remember(loader, RECORD_METRIC, id, metric);
}

static void load_weight(Loader *loader) {
    Index metric = next_record(loader, RECORD_METRIC), track = next_record(loader, RECORD_TRACK),
          stack = next_record(loader, RECORD_STACK);
    if (metric != NO_INDEX && track != NO_INDEX && stack != NO_INDEX)
        layer_weigh(loader->layer, metric, track, stack, larger(-INT64_MAX, next_integer(loader)));
}

static void load_note(Loader *loader) {
    Text code = next_text(loader);
    int64_t count = next_integer(loader);
    restore_note(&loader->layer->notes, code, count, next_text(loader));
}

static void load_app_event(Loader *loader) {
    Layer *layer = loader->layer;
    remember(loader, RECORD_APP_EVENT, next_integer(loader), layer->app_events.count);
    AppEvent event = {.kind = next_choice(loader, app_event_names, APP_EVENT_KIND_COUNT)};
    int64_t time_ns;
    NEXT_STRINGS(loader, &event.pid, &event.name);
    NEXT_INTEGERS(loader, &event.qpc, &event.frequency, &event.core, &time_ns);
    /* No frame gives the frequency of xperf's marks. */
    if (event.frequency > 0 || (time_ns > 0 && event.qpc > 0 && layer_frequency(layer, event.pid) == NO_NUMBER))
        layer_set_frequency(layer, event.pid,
                            event.frequency > 0 ? event.frequency
                                                : larger(1, scale_time(event.qpc, 1000000000, time_ns)));
    PUSH(layer->app_events, event);
}

static void load_snapshot_value(Loader *loader) {
    SnapshotValue value = {.event = next_record(loader, RECORD_APP_EVENT)};
    value.counter = next_string(loader);
    Cell total = query_cell(loader->row, loader->column);
    value.integer = cell_whole(total);
    value.real = cell_number(total);
    if (value.event != NO_INDEX)
        PUSH(loader->layer->snapshot_values, value);
}

static void load_command_buffer(Loader *loader) {
    CommandBuffer buffer;
    NEXT_INTEGERS(loader, &buffer.number, &buffer.rows, &buffer.stages);
    buffer.gpu_ms = query_real(loader->row, loader->column);
    /* A log of several runs can have a number twice. Its stages then go to the first. */
    int64_t key[] = {buffer.number, 0};
    key[1] = interner_find(&loader->buffer_numbers, KEY(key)) == NO_INDEX ? 0 : loader->layer->command_buffers.count;
    intern(&loader->buffer_numbers, KEY(key));
    PUSH(loader->layer->command_buffers, buffer);
}

static void load_stage(Loader *loader) {
    int64_t key[] = {next_integer(loader), 0};
    Stage stage = {.command_buffer = interner_find(&loader->buffer_numbers, KEY(key)),
                   .stage = (Index)next_integer(loader)};
    Encoder encoder;
    NEXT_INTEGERS(loader, &stage.start_ns, &stage.duration_ns, &encoder.dispatches);
    NEXT_STRINGS(loader, &encoder.first_kernel, &encoder.last_kernel);
    stage.encoder = intern(&loader->layer->encoders, KEY(encoder));
    if (stage.command_buffer != NO_INDEX)
        PUSH(loader->layer->stages, stage);
}

static void load_stall(Loader *loader) {
    int64_t id = next_integer(loader);
    Stall stall = {.track = next_record(loader, RECORD_TRACK)};
    NEXT_INTEGERS(loader, &stall.start_ns, &stall.duration_ms);
    stall.reports = (Index)next_integer(loader);
    NEXT_STRINGS(loader, &stall.scheduling_group, &stall.logged_at);
    if (stall.track == NO_INDEX)
        return;
    remember(loader, RECORD_STALL, id, loader->layer->stalls.count);
    PUSH(loader->layer->stalls, stall);
}

static void load_stall_report(Loader *loader) {
    StallReport report = {.stall = next_record(loader, RECORD_STALL)};
    report.stack = next_record(loader, RECORD_STACK);
    report.kernel_stack = next_record(loader, RECORD_STACK);
    NEXT_INTEGERS(loader, &report.line, &report.duration_ms, &report.weight_ms);
    report.logged_at = next_string(loader);
    if (report.stall != NO_INDEX && report.stack != NO_INDEX)
        PUSH(loader->layer->stall_reports, report);
}

#define OWN " WHERE layer_id = ?1 ORDER BY id"
#define SPAN "id, track_id, start_ns, duration_ns, argument_set_id, argument_values"
#define POINT "track_id, time_ns, category, name, argument_set_id, argument_values"
#define IF_SUMMARY " FROM sample_totals WHERE layer_id = ?1 AND (SELECT is_summary FROM layers WHERE id = ?1)"

static const struct {
    unsigned parts;
    void (*load)(Loader *loader);
    const char *sql;
} tables[] = {
    {ALL_PARTS, load_own_row,
     "SELECT start_ns, end_ns, rank, target_pid, (SELECT qpc IS NOT NULL FROM samples WHERE layer_id = ?1), traits,"
     " json_extract(import_options, '$.step_pattern') FROM layers WHERE id = ?1"},
    {ALL_PARTS, load_track,
     "SELECT id, kind, pid, tid, process_name, name, gpu_channel, gpu_state, table_name, is_idle FROM tracks" OWN},
    {PART_SPANS | PART_POINTS, load_argument_set,
     "SELECT id, template, input_shapes, (SELECT coalesce(json_extract(json, '$.module'), json_extract(json, '$.\"Python module id\"'))"
     " FROM (SELECT printf(template) AS json WHERE instr(template, 'module')) WHERE json_valid(json)) FROM argument_sets" OWN},
    /* The ops stand in for any totals that were deleted by hand. */
    {PART_SPANS, load_role,
     "SELECT event_category, name, iif(name GLOB 'ProfilerStep#[0-9]*', 'step', 'op') FROM ops WHERE layer_id = ?1"},
    {PART_SPANS, load_role, "SELECT category, name, role FROM name_totals WHERE layer_id = ?1 AND role IS NOT NULL"},
    {PART_SPANS, load_interval,
     "SELECT " SPAN ", category, name, self_ns, parent_id, parent_op_id, depth, command_buffer FROM _intervals" OWN},
    {PART_SPANS, load_step, "SELECT interval_id, step FROM _step_spans WHERE layer_id = ?1 ORDER BY interval_id"},
    {PART_SPANS, load_launch,
     "SELECT " SPAN
     ", event_category, kernel_name, iif(kind = 'kernel', activity, kind), attribution, device, stream_id,"
     " correlation_id, bytes, grid_x, grid_y, grid_z, block_x, block_y, block_z,"
     " call_interval_id, op_interval_id, step_interval_id, forward_interval_id FROM launches" OWN},
    {PART_POINTS, load_point, "SELECT " POINT ", NULL, 'i' || coalesce(scope, '') FROM instants" OWN},
    {PART_POINTS, load_point, "SELECT " POINT ", counter_id, 'C' FROM counters" OWN},
    {PART_POINTS, load_point, "SELECT " POINT ", flow_id, phase || coalesce(binding, '') FROM flows" OWN},
    {PART_STACKS, load_frame, "SELECT id, module, symbol, file, line, address FROM frames" OWN},
    {PART_STACKS, load_inlined_caller, "SELECT frame_id, depth, symbol, file, line FROM inlined_callers" OWN},
    {PART_STACKS, load_stack, "SELECT id, opening, trim(frame_ids, '[]') FROM stacks" OWN},
    {PART_SAMPLES, load_sample,
     "SELECT track_id, stack_id, coalesce(qpc, time_ns), iif(weight_unit IS NULL, count, weight), processor, weight_unit, state FROM samples" OWN},
    {PART_SAMPLES, load_sample,
     "SELECT track_id, stack_id, NULL, samples - blocked_samples, processor, NULL, NULL" IF_SUMMARY
     " AND samples <> blocked_samples"
     " UNION ALL SELECT track_id, stack_id, NULL, blocked_samples, processor, NULL, 'Blocked'" IF_SUMMARY
     " AND blocked_samples"},
    {PART_STACKS, load_metric, "SELECT id, name, unit, is_default, base_total FROM sample_metrics" OWN},
    {PART_STACKS, load_weight, "SELECT metric_id, track_id, stack_id, weight FROM sample_weights" OWN},
    {PART_LOGS, load_note, "SELECT code, count, message FROM import_notes" OWN},
    {PART_LOGS, load_app_event, "SELECT id, event, pid, name, qpc, frequency, core, time_ns FROM app_events" OWN},
    {PART_LOGS, load_snapshot_value, "SELECT app_event_id, counter, value FROM snapshot_values" OWN},
    {PART_LOGS, load_command_buffer,
     "SELECT command_buffer, batch_rows, encoder_spans, gpu_ms FROM command_buffers" OWN},
    {PART_LOGS, load_stage,
     "SELECT command_buffer, stage, start_ns, duration_ns, dispatches, first_kernel, last_kernel FROM stages" OWN},
    {PART_LOGS, load_stall,
     "SELECT id, track_id, start_ns, duration_ms, reports, scheduling_group, logged_at FROM stalls" OWN},
    {PART_LOGS, load_stall_report,
     "SELECT stall_id, stack_id, kernel_stack_id, line, reported_ms, weight_ms, reported_at FROM stall_reports" OWN},
};

bool load_layer(Session *session, int64_t layer_id, unsigned parts, Layer *layer, RowSource *source, Error *error) {
    *source = (RowSource){.layer = layer};
    Loader loader = {.layer = layer, .source = source};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(tables); i++) {
        if (!(tables[i].parts & parts))
            continue;
        Query row = query_start(session, tables[i].sql, CELLS(cell_integer(layer_id)));
        for (loader.row = &row; query_next(&row); loader.column = 0)
            tables[i].load(&loader);
        ok = query_finish(&row, error);
    }
    for (int kind = 0; kind < RECORD_KIND_COUNT; kind++) {
        free(loader.places[kind].ids.items);
        free(loader.places[kind].records.items);
    }
    interner_free(&loader.buffer_numbers);
    free(loader.frames.items);
    return ok;
}
