/* The rows of a layer's tracks, and of the spans and points on them. */
#include <assert.h>
#include <stdlib.h>

#include "layer/arguments.h"
#include "session/writing/rows.h"

static Cell letter(const char *character) {
    return *character ? cell_text((Text){character, 1}) : NULL_CELL;
}

static void put_arguments(const RowSource *w, Arguments arguments, Row *row) {
    put(row, "argument_set_id", record_id(w, RECORD_ARGUMENT_SET, arguments.set));
    put(row, "argument_values", cell_text(layer_argument_values(w->layer, arguments)));
}

static void track_row(RowSource *w, Index i, Row *row) {
    const Track *track = &w->layer->tracks.items[i];
    put(row, "kind", cell_string(track_kind_names[track->kind]));
    put(row, "pid", number_or_string(w, track->pid));
    put(row, "tid", number_or_string(w, track->tid));
    put(row, "process_name", string_cell(w, track->process_name));
    put(row, "name", string_cell(w, track->name));
    put(row, "gpu_channel", string_cell(w, track->channel));
    put(row, "gpu_state", string_cell(w, track->state));
    put(row, "table_name", string_cell(w, track->table_name));
    put(row, "is_idle", cell_integer(track->is_idle));
}

static void argument_set_row(RowSource *w, Index i, Row *row) {
    layer_argument_format(w->layer, i, &w->scratch);
    put(row, "template", scratch_text(w));
    put(row, "input_shapes", string_cell(w, w->layer->argument_sets.items[i].input_shapes));
}

static void interval_row(RowSource *w, Index i, Row *row) {
    const Layer *layer = w->layer;
    const Span *span = &layer->intervals.items[i];
    const Nesting *nesting = &layer->nesting.items[i];
    put(row, "track_id", record_id(w, RECORD_TRACK, span->track));
    put(row, "parent_id", record_id(w, RECORD_INTERVAL, nesting->parent));
    put(row, "depth", cell_integer(nesting->depth));
    put(row, "category", string_cell(w, layer->labels.items[span->label].category));
    put(row, "name", string_cell(w, span_name(layer, span)));
    put(row, "start_ns", cell_integer(span->start_ns));
    put(row, "duration_ns", cell_integer(span->duration_ns));
    put(row, "self_ns", cell_integer(nesting->self_ns));
    put(row, "parent_op_id", record_id(w, RECORD_INTERVAL, nesting->parent_op));
    put_arguments(w, span->arguments, row);
    if (layer->interval_command_buffers.count)
        put(row, "command_buffer", cell_integer(layer->interval_command_buffers.items[i]));
}

static void interval_range_row(RowSource *w, Index i, Row *row) {
    const Index *first = row_item(w, i);
    put(row, "track_id", record_id(w, RECORD_TRACK, w->layer->intervals.items[*first].track));
    put(row, "first_interval_id", record_id(w, RECORD_INTERVAL, *first));
    put(row, "last_interval_id",
        record_id(w, RECORD_INTERVAL, (i + 1 < w->rows->count ? first[1] : w->layer->intervals.count) - 1));
}

static void launch_row(RowSource *w, Index i, Row *row) {

    const Launch *launch = &w->layer->launches.items[i];
    const Label *label = &w->layer->labels.items[launch->span.label];
    LaunchShape shape = launch_shape(w->layer, launch);
    put(row, "track_id", record_id(w, RECORD_TRACK, launch->span.track));
    put(row, "kind", cell_string(launch_kind_name(label->role)));
    put(row, "activity", cell_string(role_activity(label->role)));
    put(row, "device", number_or_string(w, shape.device));
    put(row, "stream_id", number_or_string(w, shape.stream));
    put(row, "correlation_id",
        cell_integer(is_captures_id(launch->correlation)   ? launch->correlation
                     : is_captures_id(launch->external_id) ? launch->external_id
                                                           : NO_NUMBER));
    put(row, "start_ns", cell_integer(launch->span.start_ns));
    put(row, "duration_ns", cell_integer(launch->span.duration_ns));
    put(row, "start_us", microseconds(launch->span.start_ns));
    put(row, "duration_us", microseconds(launch->span.duration_ns));
    put(row, "attribution", cell_string(method_names[launch->method]));
    put(row, "call_interval_id", record_id(w, RECORD_INTERVAL, launch->call));
    put(row, "op_interval_id", record_id(w, RECORD_INTERVAL, launch->op));
    put(row, "step_interval_id", record_id(w, RECORD_INTERVAL, launch->step));
    put(row, "forward_interval_id", record_id(w, RECORD_INTERVAL, launch->forward_op));
    put(row, "grid_x", cell_integer(shape.grid[0]));
    put(row, "grid_y", cell_integer(shape.grid[1]));
    put(row, "grid_z", cell_integer(shape.grid[2]));
    put(row, "block_x", cell_integer(shape.block[0]));
    put(row, "block_y", cell_integer(shape.block[1]));
    put(row, "block_z", cell_integer(shape.block[2]));
    put(row, "bytes", cell_integer(shape.bytes));
    put(row, "event_category", string_cell(w, label->category));
    put(row, "kernel_name", string_cell(w, label->name));
    put_arguments(w, launch->span.arguments, row);
}

static const Point *put_point(const RowSource *w, const Point *point, Row *row) {
    put(row, "track_id", record_id(w, RECORD_TRACK, point->track));
    put(row, "category", string_cell(w, w->layer->labels.items[point->label].category));
    put(row, "name", string_cell(w, w->layer->labels.items[point->label].name));
    put(row, "time_ns", cell_integer(point->time_ns));
    put_arguments(w, point->arguments, row);
    return point;
}

static void instant_row(RowSource *w, Index i, Row *row) {
    const Point *instant = put_point(w, &w->layer->instants.items[i], row);
    put(row, "scope", letter(&instant->scope));
}

static void counter_row(RowSource *w, Index i, Row *row) {
    const Point *counter = put_point(w, &w->layer->counters.items[i], row);
    put(row, "counter_id", string_cell(w, counter->id));
}

static void flow_row(RowSource *w, Index i, Row *row) {
    const Point *flow = put_point(w, &w->layer->flows.items[i], row);
    put(row, "flow_id", string_cell(w, flow->id));
    put(row, "phase", letter(&flow->phase));
    put(row, "binding", letter(&flow->scope));
}

bool write_track_and_point_rows(Writer *w) {
    const Layer *layer = w->source.layer;
    Index sets = w->is_summary && !layer_has_lanes(layer) ? 0 : layer->argument_sets.count;
    return write_table(w, "tracks", layer->tracks.count, RECORD_TRACK, track_row) &&
           write_table(w, "argument_sets", sets, RECORD_ARGUMENT_SET, argument_set_row) &&
           write_table(w, "instants", w->is_summary ? 0 : layer->instants.count, NOT_REFERRED_TO, instant_row) &&
           write_table(w, "counters", w->is_summary ? 0 : layer->counters.count, NOT_REFERRED_TO, counter_row) &&
           write_table(w, "flows", w->is_summary ? 0 : layer->flows.count, NOT_REFERRED_TO, flow_row);
}

bool write_interval_rows(Writer *w) {
    const Layer *layer = w->source.layer;
    assert(layer->nesting.count == layer->intervals.count);
    Index intervals = w->is_summary && !layer_has_lanes(layer) ? 0 : layer->intervals.count;
    VECTOR(Index) firsts = {0};
    for (Index i = 0; i < intervals; i++)
        if (!i || layer->intervals.items[i].track != layer->intervals.items[i - 1].track)
            PUSH(firsts, i);
    bool ok = write_table(w, "intervals", intervals, RECORD_INTERVAL, interval_row) &&
              write_rows(w, "interval_ranges", &ROWS(firsts, interval_range_row), NO_NUMBER, false);
    free(firsts.items);
    return ok;
}

bool write_launch_rows(Writer *w) {
    return write_table(w, "launches", w->is_summary ? 0 : w->source.layer->launches.count, RECORD_LAUNCH, launch_row);
}
