#include "session/rows.h"

#include <inttypes.h>

#include "layer/arguments.h"
#include "layer/stacks.h"
#include "session/bulk.h"
#include "session/ids.h"

typedef struct {
    const Layer *layer;
    int64_t layer_id;
    /* The id of the layer's first row in each table that others refer to. */
    int64_t tracks, argument_sets, intervals, ops, frames, stacks, app_events, stalls;
    Index range_start;
    Buffer scratch;
} Writer;

static Cell string(const Writer *w, StringId id) {
    return cell_text(layer_text(w->layer, id));
}

static Cell number_or_string(const Writer *w, StringId id) {
    int64_t number;
    return parse_integer(layer_text(w->layer, id), &number) ? cell_integer(number) : string(w, id);
}

static Cell reference(int64_t first_id, Index index) {
    return index == NO_INDEX ? NULL_CELL : cell_integer(first_id + index);
}

static Cell if_positive(int64_t number) {
    return number > 0 ? cell_integer(number) : NULL_CELL;
}

static Cell microseconds(int64_t ns) {
    return ns == NO_NUMBER ? NULL_CELL : cell_real((double)ns / 1e3);
}

static Cell letter(const char *character) {
    return *character ? cell_text((Text){character, 1}) : NULL_CELL;
}

static Cell processor(int32_t number) {
    return number < 0 ? NULL_CELL : cell_integer(number);
}

static Cell scratch_text(const Writer *w) {
    return cell_text(buffer_text(&w->scratch));
}

static const char *activity_of(Role role) {
    return role == ROLE_KERNEL       ? "compute"
           : role == ROLE_COLLECTIVE ? "communication"
           : role_is_launch(role)    ? "memory"
                                     : NULL;
}

static void put_label(const Writer *w, Index label, Row *row) {
    put(row, string(w, w->layer->labels.items[label].category));
    put(row, string(w, w->layer->labels.items[label].name));
}

static void put_arguments(const Writer *w, Arguments arguments, Row *row) {
    put(row, reference(w->argument_sets, arguments.set));
    put(row, cell_text(layer_argument_values(w->layer, arguments)));
}

static void note_row(Writer *w, Index i, Row *row) {
    if (!w->layer->notes.kinds[i].count)
        return;
    note_message(&w->layer->notes, (NoteKind)i, &w->scratch);
    put(row, cell_string(note_code((NoteKind)i)));
    put(row, cell_integer(w->layer->notes.kinds[i].count));
    put(row, scratch_text(w));
}

static void track_row(Writer *w, Index i, Row *row) {
    static const char *const kinds[] = {"thread", "gpu", "async", "other"};
    const Track *track = &w->layer->tracks.items[i];
    put(row, cell_string(kinds[track->kind]));
    put(row, number_or_string(w, track->pid));
    put(row, number_or_string(w, track->tid));
    put(row, string(w, track->process_name));
    put(row, string(w, track->name));
    put(row, string(w, track->channel));
    put(row, string(w, track->state));
    put(row, string(w, track->table_name));
}

static void argument_set_row(Writer *w, Index i, Row *row) {
    layer_argument_format(w->layer, i, &w->scratch);
    put(row, scratch_text(w));
    put(row, string(w, w->layer->argument_sets.items[i].input_shapes));
}

#define INTERVAL_COLUMNS                                                                                               \
    "track_id, parent_id, depth, category, name, start_ns, duration_ns, self_ns, parent_op_id, argument_set_id, argument_values"

static void interval_row(Writer *w, Index i, Row *row) {
    const Layer *layer = w->layer;
    const Span *span = &layer->intervals.items[i];
    const Nesting *nesting = &layer->nesting.items[i];
    put(row, reference(w->tracks, span->track));
    put(row, reference(w->intervals, nesting->parent));
    put(row, cell_integer(nesting->depth));
    put_label(w, span->label, row);
    put(row, cell_integer(span->start_ns));
    put(row, cell_integer(span->duration_ns));
    put(row, cell_integer(nesting->self_ns));
    put(row, reference(w->intervals, nesting->parent_op));
    put_arguments(w, span->arguments, row);
    put(row,
        cell_integer(layer->interval_command_buffers.count ? layer->interval_command_buffers.items[i] : NO_NUMBER));
}

static void interval_range_row(Writer *w, Index i, Row *row) {
    const Span *spans = w->layer->intervals.items;
    if (i + 1 < w->layer->intervals.count && spans[i + 1].track == spans[i].track)
        return;
    put(row, reference(w->tracks, spans[i].track));
    put(row, reference(w->intervals, w->range_start));
    put(row, reference(w->intervals, i));
    w->range_start = i + 1;
}

static void step_row(Writer *w, Index i, Row *row) {
    if (span_role(w->layer, &w->layer->intervals.items[i]) == ROLE_STEP)
        put(row, reference(w->intervals, i));
}

static void launch_row(Writer *w, Index i, Row *row) {
    static const char *const methods[] = {"correlation", "outside_op", "no_launch_call", "external_id", "time"};
    const Launch *launch = &w->layer->launches.items[i];
    Role role = span_role(w->layer, &launch->span);
    LaunchShape shape;
    memcpy(&shape, interner_key(&w->layer->launch_shapes, launch->shape).bytes, sizeof shape);
    put(row, reference(w->tracks, launch->span.track));
    put(row, cell_string(role == ROLE_MEMCPY ? "memcpy" : role == ROLE_MEMSET ? "memset" : "kernel"));
    put(row, cell_string(activity_of(role)));
    put(row, number_or_string(w, shape.device));
    put(row, number_or_string(w, shape.stream));
    put(row, cell_integer(launch->correlation != NO_NUMBER ? launch->correlation : launch->external_id));
    put(row, cell_integer(launch->span.start_ns));
    put(row, cell_integer(launch->span.duration_ns));
    put(row, microseconds(launch->span.start_ns));
    put(row, microseconds(launch->span.duration_ns));
    put(row, cell_string(methods[launch->method]));
    put(row, reference(w->intervals, launch->call));
    put(row, reference(w->intervals, launch->op));
    put(row, reference(w->intervals, launch->step));
    put(row, reference(w->intervals, launch->forward_op));
    for (size_t axis = 0; axis < COUNT_OF(shape.grid); axis++)
        put(row, cell_integer(shape.grid[axis]));
    for (size_t axis = 0; axis < COUNT_OF(shape.block); axis++)
        put(row, cell_integer(shape.block[axis]));
    put(row, cell_integer(shape.bytes));
    put_label(w, launch->span.label, row);
    put_arguments(w, launch->span.arguments, row);
}

static void name_total_row(Writer *w, Index i, Row *row) {
    const Label *label = &w->layer->labels.items[i];
    if (!label->count)
        return;
    put(row, cell_string(activity_of(label->role)));
    put_label(w, i, row);
    put(row, cell_integer(label->count));
    put(row, cell_integer(label->total_ns));
    put(row, cell_integer(label->self_ns));
}

#define SCOPE_COLUMNS "name, calls, cpu_time_ns, self_cpu_time_ns, gpu_time_ns, total_gpu_time_ns"

static void put_scope(const Writer *w, const Scope *scope, Row *row) {
    put(row, string(w, scope->name));
    put(row, cell_integer(scope->calls));
    put(row, cell_integer(scope->cpu_ns));
    put(row, cell_integer(scope->self_cpu_ns));
    put(row, cell_integer(scope->gpu_ns));
    put(row, cell_integer(scope->total_gpu_ns));
}

static void op_row(Writer *w, Index i, Row *row) {
    const Scope *op = &w->layer->ops.items[i];
    put_scope(w, op, row);
    put(row, string(w, op->category));
    put(row, string(w, op->module_path));
    put(row, string(w, op->input_shapes));
    put(row, microseconds(op->cpu_ns));
    put(row, microseconds(op->self_cpu_ns));
    put(row, microseconds(op->gpu_ns));
}

static void module_row(Writer *w, Index i, Row *row) {
    put_scope(w, &w->layer->modules.items[i], row);
}

static void op_kernel_row(Writer *w, Index i, Row *row) {
    const OpKernel *pair = &w->layer->op_kernels.items[i];
    put(row, reference(w->ops, pair->op));
    put(row, string(w, pair->kernel_name));
    put(row, cell_integer(pair->launches));
    put(row, cell_integer(pair->gpu_ns));
    put(row, microseconds(pair->gpu_ns));
}

#define POINT_COLUMNS "track_id, category, name, time_ns, argument_set_id, argument_values"

static const Point *put_point(const Writer *w, const Point *point, Row *row) {
    put(row, reference(w->tracks, point->track));
    put_label(w, point->label, row);
    put(row, cell_integer(point->time_ns));
    put_arguments(w, point->arguments, row);
    return point;
}

static void instant_row(Writer *w, Index i, Row *row) {
    const Point *instant = put_point(w, &w->layer->instants.items[i], row);
    put(row, letter(&instant->scope));
}

static void counter_row(Writer *w, Index i, Row *row) {
    const Point *counter = put_point(w, &w->layer->counters.items[i], row);
    put(row, string(w, counter->id));
}

static void flow_row(Writer *w, Index i, Row *row) {
    const Point *flow = put_point(w, &w->layer->flows.items[i], row);
    put(row, string(w, flow->id));
    put(row, letter(&flow->phase));
    put(row, letter(&flow->scope));
}

static void frame_row(Writer *w, Index i, Row *row) {
    const Frame *frame = &w->layer->frames.items[i];
    buffer_printf(&w->scratch, "0x%" PRIx64, frame->address);
    put(row, string(w, frame->module));
    put(row, frame->has_address ? scratch_text(w) : NULL_CELL);
    put(row, string(w, frame->symbol));
    put(row, string(w, frame->file));
    put(row, if_positive(frame->line));
}

static void inlined_caller_row(Writer *w, Index i, Row *row) {
    const InlinedCaller *caller = &w->layer->inlined_callers.items[i];
    put(row, reference(w->frames, caller->frame));
    put(row, cell_integer(caller->depth));
    put(row, string(w, caller->symbol));
    put(row, string(w, caller->file));
    put(row, if_positive(caller->line));
}

static void stack_row(Writer *w, Index i, Row *row) {
    buffer_add_byte(&w->scratch, '[');
    for (Index position = 0, depth = stack_depth(w->layer, i); position < depth; position++) {
        if (position)
            buffer_add_byte(&w->scratch, ',');
        buffer_add_integer(&w->scratch, w->frames + stack_frame(w->layer, i, position));
    }
    buffer_add_byte(&w->scratch, ']');
    put(row, reference(w->frames, stack_leaf(w->layer, i)));
    put(row, cell_integer(w->layer->stack_openings.items[i]));
    put(row, scratch_text(w));
}

#define SAMPLE_COLUMNS "track_id, stack_id, time_ns, qpc, processor, count"

static void sample_row(Writer *w, Index i, Row *row) {
    const Sample *sample = &w->layer->samples.items[i];
    put(row, reference(w->tracks, sample->track));
    put(row, reference(w->stacks, sample->stack));
    put(row, cell_integer(layer_sample_time_ns(w->layer, sample)));
    put(row, cell_integer(w->layer->times_are_ticks ? sample->time : NO_NUMBER));
    put(row, processor(sample->processor));
    put(row, cell_integer(sample_count(sample)));
    put(row, cell_integer(sample->weight_unit ? sample->amount : NO_NUMBER));
    put(row, string(w, sample->weight_unit));
}

static void sample_total_row(Writer *w, Index i, Row *row) {
    const SampleTotal *total = &w->layer->sample_totals.items[i];
    put(row, reference(w->tracks, total->track));
    put(row, reference(w->stacks, total->stack));
    put(row, processor(total->processor));
    put(row, cell_integer(total->samples));
    put(row, cell_integer(total->first_time));
    put(row, cell_integer(total->last_time));
}

static void app_event_row(Writer *w, Index i, Row *row) {
    static const char *const kinds[] = {"Frame", "Marker", "Snapshot"};
    const AppEvent *event = &w->layer->app_events.items[i];
    put(row, number_or_string(w, event->pid));
    put(row, cell_string(kinds[event->kind]));
    put(row, string(w, event->name));
    put(row, cell_integer(event->qpc));
    put(row, cell_integer(layer_ticks_to_ns(w->layer, event->pid, event->qpc)));
    put(row, cell_integer(event->frequency));
    put(row, cell_integer(event->core));
}

static void snapshot_value_row(Writer *w, Index i, Row *row) {
    const SnapshotValue *value = &w->layer->snapshot_values.items[i];
    put(row, reference(w->app_events, value->event));
    put(row, string(w, value->counter));
    put(row, value->integer == NO_NUMBER ? cell_real(value->real) : cell_integer(value->integer));
}

static void command_buffer_row(Writer *w, Index i, Row *row) {
    const CommandBuffer *buffer = &w->layer->command_buffers.items[i];
    put(row, cell_integer(buffer->number));
    put(row, cell_integer(buffer->rows));
    put(row, cell_integer(buffer->stages));
    put(row, cell_real(buffer->gpu_ms));
}

static void stage_row(Writer *w, Index i, Row *row) {
    const Stage *stage = &w->layer->stages.items[i];
    Encoder encoder;
    memcpy(&encoder, interner_key(&w->layer->encoders, stage->encoder).bytes, sizeof encoder);
    put(row, cell_integer(w->layer->command_buffers.items[stage->command_buffer].number));
    put(row, cell_integer(stage->stage));
    put(row, cell_integer(stage->start_ns));
    put(row, cell_integer(stage->duration_ns));
    put(row, cell_integer(encoder.dispatches));
    put(row, string(w, encoder.first_kernel));
    put(row, string(w, encoder.last_kernel));
}

static void stall_row(Writer *w, Index i, Row *row) {
    const Stall *stall = &w->layer->stalls.items[i];
    const Track *track = &w->layer->tracks.items[stall->track];
    put(row, reference(w->tracks, stall->track));
    put(row, string(w, track->process_name));
    put(row, number_or_string(w, track->pid));
    put(row, number_or_string(w, track->tid));
    put(row, cell_integer(stall->duration_ms));
    put(row, cell_integer(stall->reports));
    put(row, string(w, stall->scheduling_group));
    put(row, string(w, stall->logged_at));
    put(row, cell_integer(stall->start_ns));
}

static void stall_report_row(Writer *w, Index i, Row *row) {
    const StallReport *report = &w->layer->stall_reports.items[i];
    put(row, reference(w->stalls, report->stall));
    put(row, cell_integer(report->line));
    put(row, cell_integer(report->duration_ms));
    put(row, cell_integer(report->weight_ms));
    put(row, string(w, report->logged_at));
    put(row, reference(w->stacks, report->stack));
    put(row, reference(w->stacks, report->kernel_stack));
}

typedef struct {
    const char *name;
    Index count;
    int64_t *first_id; /* Filled in before the insert, if any rows refer to this table. */
    void (*make)(Writer *w, Index i, Row *row);
    const char *columns; /* Each costs time, so last ones that would be NULL throughout are left out. */
    Writer *writer;
} TableRows;

static void make_row(void *context, Index i, Row *row) {
    const TableRows *table = context;
    table->writer->scratch.length = 0;
    table->make(table->writer, i, row);
}

static bool insert_table(Session *session, TableRows *table, Error *error) {
    bool ok = !table->first_id || ids_reserve(session, table->name, table->count, table->first_id, error);
    int64_t layer_id = table->make == op_kernel_row ? NO_NUMBER : table->writer->layer_id;
    return ok && bulk_insert(session,
                             &(Bulk){table->name, text_of(table->columns), layer_id,
                                     table->first_id ? *table->first_id : NO_NUMBER, table->count, make_row, table},
                             error);
}

bool insert_rows(Session *session, const Layer *layer, int64_t layer_id, Error *error) {
    Writer w = {.layer = layer, .layer_id = layer_id};
    TableRows tables[] = {
        {"import_notes", NOTE_KIND_COUNT, NULL, note_row, "code, count, message", &w},
        {"tracks", layer->tracks.count, &w.tracks, track_row,
         "kind, pid, tid, process_name, name, gpu_channel, gpu_state, table_name", &w},
        {"argument_sets", layer->argument_sets.count, &w.argument_sets, argument_set_row, "template, input_shapes", &w},
        {"intervals", layer->intervals.count, &w.intervals, interval_row,
         layer->interval_command_buffers.count ? INTERVAL_COLUMNS ", command_buffer" : INTERVAL_COLUMNS, &w},
        {"interval_ranges", layer->intervals.count, NULL, interval_range_row,
         "track_id, first_interval_id, last_interval_id", &w},
        {"steps", layer->intervals.count, NULL, step_row, "interval_id", &w},
        {"launches", layer->launches.count, NULL, launch_row,
         "track_id, kind, activity, device, stream_id, correlation_id, start_ns, duration_ns, start_us, duration_us, attribution, "
         "call_interval_id, op_interval_id, step_interval_id, forward_interval_id, grid_x, grid_y, grid_z, "
         "block_x, block_y, block_z, bytes, event_category, kernel_name, argument_set_id, argument_values",
         &w},
        {"name_totals", layer->labels.count, NULL, name_total_row, "activity, category, name, count, total_ns, self_ns",
         &w},
        {"ops", layer->ops.count, &w.ops, op_row,
         SCOPE_COLUMNS ", event_category, module_path, input_shapes, cpu_time_us, self_cpu_time_us, gpu_time_us", &w},
        {"op_kernel_map", layer->op_kernels.count, NULL, op_kernel_row,
         "op_id, kernel_name, launches, gpu_time_ns, gpu_time_us", &w},
        {"modules", layer->modules.count, NULL, module_row, SCOPE_COLUMNS, &w},
        {"instants", layer->instants.count, NULL, instant_row, POINT_COLUMNS ", scope", &w},
        {"counters", layer->counters.count, NULL, counter_row, POINT_COLUMNS ", counter_id", &w},
        {"flows", layer->flows.count, NULL, flow_row, POINT_COLUMNS ", flow_id, phase, binding", &w},
        {"frames", layer->frames.count, &w.frames, frame_row, "module, address, symbol, file, line", &w},
        {"inlined_callers", layer->inlined_callers.count, NULL, inlined_caller_row,
         "frame_id, depth, symbol, file, line", &w},
        {"stacks", layer->stack_openings.count, &w.stacks, stack_row, "leaf_frame_id, opening, frame_ids", &w},
        {"samples", layer->samples.count, NULL, sample_row,
         layer->times_are_ticks ? SAMPLE_COLUMNS : SAMPLE_COLUMNS ", weight, weight_unit", &w},
        {"sample_totals", layer->sample_totals.count, NULL, sample_total_row,
         "track_id, stack_id, processor, samples, first_time, last_time", &w},
        {"app_events", layer->app_events.count, &w.app_events, app_event_row,
         "pid, event, name, qpc, time_ns, frequency, core", &w},
        {"snapshot_values", layer->snapshot_values.count, NULL, snapshot_value_row, "app_event_id, counter, value", &w},
        {"command_buffers", layer->command_buffers.count, NULL, command_buffer_row,
         "command_buffer, batch_rows, encoder_spans, gpu_ms", &w},
        {"stages", layer->stages.count, NULL, stage_row,
         "command_buffer, stage, start_ns, duration_ns, dispatches, first_kernel, last_kernel", &w},
        {"stalls", layer->stalls.count, &w.stalls, stall_row,
         "track_id, host, pid, shard, duration_ms, reports, scheduling_group, logged_at, start_ns", &w},
        {"stall_reports", layer->stall_reports.count, NULL, stall_report_row,
         "stall_id, line, reported_ms, weight_ms, reported_at, stack_id, kernel_stack_id", &w},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(tables); i++)
        ok = !tables[i].count || insert_table(session, &tables[i], error);
    buffer_free(&w.scratch);
    return ok;
}
