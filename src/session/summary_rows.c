/* The rows that the summary views of spans select from. */
#include "session/rows.h"

static void track_total_row(Writer *w, Index i, Row *row) {
    const TrackTotal *total = &w->layer->track_totals.items[i];
    if (!total->spans.count)
        return;
    put(row, "track_id", w->stored ? cell_integer(w->stored->tracks.items[i]) : reference(w->tracks, i));
    put(row, "spans", cell_integer(total->spans.count));
    put(row, "sum_ns", total_cell(total->spans));
    put(row, "covered_ns", cell_integer(total->outermost.covered_ns));
}

static void device_row(Writer *w, Index i, Row *row) {
    static const char *const parts[PART_COUNT] = {"all", "in_steps", "kernels", "compute", "communication", "memory"};
    const DeviceTotal *device = &w->layer->device_totals.items[i / PART_COUNT];
    const Coverage *part = &device->parts[i % PART_COUNT];
    if (!part->count)
        return;
    put(row, "device", number_or_string(w, device->device));
    put(row, "part", cell_string(parts[i % PART_COUNT]));
    put(row, "launches", cell_integer(part->count));
    put(row, "span_ns", cell_integer(time_between(part->first_ns, part->reach_ns)));
    put(row, "covered_ns", cell_integer(part->covered_ns));
}

static void stream_row(Writer *w, Index i, Row *row) {
    const StreamTotal *stream = &w->layer->stream_totals.items[i];
    put(row, "device", number_or_string(w, stream->device));
    put(row, "stream_id", number_or_string(w, stream->stream));
    put(row, "host_ns", cell_integer(stream->idle_ns[CAUSE_HOST]));
    put(row, "launch_ns", cell_integer(stream->idle_ns[CAUSE_LAUNCH]));
    put(row, "other_ns", cell_integer(stream->idle_ns[CAUSE_OTHER]));
}

Cell step_number(const Writer *w, Index interval) {
    Text name = layer_text(w->layer, interval_name(w->layer, interval));
    int64_t number = INT64_MAX;
    text_take_until(&name, '#');
    parse_integer(text_take_digits(&name), &number);
    return interval == NO_INDEX ? NULL_CELL : cell_integer(number);
}

static void step_total_row(Writer *w, Index i, Row *row) {
    const StepTotal *step = &w->layer->step_totals.items[i];
    const Span *span = &w->layer->intervals.items[step->interval];
    put(row, "pid", number_or_string(w, w->layer->tracks.items[span->track].pid));
    put(row, "step", step_number(w, step->interval));
    put(row, "start_ns", cell_integer(span->start_ns));
    put(row, "wall_ns", cell_integer(span->duration_ns));
    put(row, "end_ns", cell_integer(step->end_ns));
    put(row, "launches", cell_integer(step->launches));
    put(row, "gpu_busy_ns", cell_integer(step->gpu_busy_ns));
}

static void kernel_row(Writer *w, Index i, Row *row) {
    const KernelTotal *total = &w->layer->kernel_totals.items[i];
    put(row, "kind", cell_string(launch_kind_name(total->kind)));
    put(row, "launches", cell_integer(total->launches.count));
    put(row, "total_ns", total_cell(total->launches));
    put(row, "median_ns", cell_real(total->median_ns));
    put(row, "max_ns", cell_integer(total->launches.max_ns));
    put(row, "sized_launches", cell_integer(total->sized.count));
    put(row, "sized_ns", cell_integer(total->sized.total_ns));
    put(row, "bytes", cell_integer(total->bytes));
    put(row, "kernel_name", string_cell(w, total->name));
}

static void attribution_row(Writer *w, Index i, Row *row) {
    const AttributionTotal *total = &w->layer->attribution_totals.items[i];
    put(row, "method", cell_string(method_names[total->key.method]));
    put(row, "op_name", string_cell(w, total->key.op_name));
    put(row, "input_shapes", string_cell(w, total->key.input_shapes));
    put(row, "forward_op_name", string_cell(w, total->key.forward_op_name));
    put(row, "launches", cell_integer(total->launches.count));
    put(row, "total_ns", cell_integer(total->launches.total_ns));
    put(row, "delays", cell_integer(total->delays.count));
    put(row, "total_delay_ns", cell_integer(total->delays.total_ns));
    put(row, "max_delay_ns", cell_integer(total->delays.count ? total->delays.max_ns : NO_NUMBER));
}

static void collective_row(Writer *w, Index i, Row *row) {
    const Collective *collective = &w->layer->collectives.items[i];
    const Launch *launch = &w->layer->launches.items[collective->launch];
    put(row, "device", number_or_string(w, launch_shape(w->layer, launch).device));
    put(row, "start_ns", cell_integer(launch->span.start_ns));
    put(row, "duration_ns", cell_integer(launch->span.duration_ns));
    put(row, "name", string_cell(w, collective->name));
    put(row, "op_name", string_cell(w, collective->op_name));
    put(row, "process_group", string_cell(w, collective->process_group));
    put(row, "sequence", number_or_string(w, collective->sequence));
    put(row, "group_size", number_or_string(w, collective->group_size));
    put(row, "bytes", cell_integer(collective->bytes));
    put(row, "largest_bytes", cell_integer(collective->largest_bytes));
}

const char *const span_summary_tables[] = {"track_totals",  "device_totals",      "stream_totals", "step_totals",
                                           "kernel_totals", "attribution_totals", "collectives",   NULL};

bool write_summary_rows(Writer *w) {
    const Layer *layer = w->layer;
    const struct {
        Index count;
        MakeRow make;
    } parts[COUNT_OF(span_summary_tables) - 1] = {
        {layer->track_totals.count, track_total_row}, {layer->device_totals.count * PART_COUNT, device_row},
        {layer->stream_totals.count, stream_row},     {layer->step_totals.count, step_total_row},
        {layer->kernel_totals.count, kernel_row},     {layer->attribution_totals.count, attribution_row},
        {layer->collectives.count, collective_row}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!write_table(w, span_summary_tables[i], parts[i].count, NULL, parts[i].make))
            return false;
    return true;
}
