/* The time that spans cover: on each track, device and stream, and in each step. */
#include "base/sort.h"
#include "derive/derivations.h"
#include "derive/gaps.h"
#include "derive/lengths.h"
#include "derive/step_names.h"
#include "derive/step_times.h"
#include "derive/steps.h"

typedef struct {
    Index track;
    Lengths spans;
    Coverage outermost;
} TrackTotal;

typedef enum {
    ON_DEVICE_ALL,
    ON_DEVICE_IN_STEPS,
    ON_DEVICE_KERNELS,
    ON_DEVICE_COMPUTE,
    ON_DEVICE_COMMUNICATION,
    ON_DEVICE_MEMORY,
    ON_DEVICE_COUNT
} DevicePart;

typedef struct {
    StringId device;
    DevicePart part;
    Coverage launches;
} DeviceTotal;

typedef struct {
    StringId device, stream;
    Coverage launches;
    int64_t idle_ns[CAUSE_COUNT];
} StreamTotal;

typedef struct {
    Index interval;
    int64_t launches, gpu_busy_ns, end_ns;
    StringId device; /* The one that `on_device` is of. */
    Coverage on_device;
    int64_t held_ns;
    bool is_warm_up;
} StepTotal;

typedef struct {
    const Layer *layer;
    VECTOR(DeviceTotal) devices;
    VECTOR(StreamTotal) streams;
    VECTOR(StepTotal) steps;
    Interner stream_keys;
} Launches;

typedef struct {
    int64_t start_ns, duration_ns;
    Index track;
} Extent;

static Index count_extents(const Layer *layer) {
    return layer_span_count(layer) + (layer->tracks.count ? layer->stages.count : 0);
}

/* The intervals come first, then the launches, and then the stages, which lie on their layer's one track. */
static Extent extent_at(const Layer *layer, Index i) {
    Index spans = layer_span_count(layer);
    if (i >= spans)
        return (Extent){layer->stages.items[i - spans].start_ns, layer->stages.items[i - spans].duration_ns, 0};
    const Span *span = layer_span(layer, i);
    return (Extent){span->start_ns, span->duration_ns, span->track};
}

static bool is_outermost(const Layer *layer, Index i) {
    return i >= layer->intervals.count || layer->nesting.items[i].parent == NO_INDEX;
}

static int spans_by_track_and_start(const void *a, const void *b, const void *layer) {
    Extent first = extent_at(layer, *(const Index *)a), second = extent_at(layer, *(const Index *)b);
    return first.track != second.track ? ORDER(first.track, second.track) : ORDER(first.start_ns, second.start_ns);
}

static void track_row(RowSource *w, Index i, Row *row) {
    const TrackTotal *total = row_item(w, i);
    put(row, "track_id", record_id(w, RECORD_TRACK, total->track));
    put(row, "spans", cell_integer(total->spans.count));
    put(row, "sum_ns", total_cell(total->spans));
    put(row, "covered_ns", cell_integer(total->outermost.covered_ns));
}

static Rows sum_tracks(const Layer *layer) {
    VECTOR(Index) outermost = {0};
    TrackTotal *totals = allocate(layer->tracks.count, sizeof *totals);
    for (Index i = 0; i < count_extents(layer); i++) {
        Extent extent = extent_at(layer, i);
        totals[extent.track].track = extent.track;
        count_length(&totals[extent.track].spans, extent.duration_ns);
        if (is_outermost(layer, i))
            PUSH(outermost, i);
    }
    SORT(outermost, spans_by_track_and_start, layer);
    for (Index i = 0; i < outermost.count; i++) {
        Extent extent = extent_at(layer, outermost.items[i]);
        cover_span(&totals[extent.track].outermost, extent.start_ns, extent.duration_ns);
    }
    free(outermost.items);
    Index used = 0;
    for (Index i = 0; i < layer->tracks.count; i++)
        if (totals[i].spans.count)
            totals[used++] = totals[i];
    return (Rows){totals, used, sizeof *totals, track_row};
}

static void add_to_device(DeviceTotal parts[ON_DEVICE_COUNT], const Launch *launch, Role role) {
    DevicePart activity = role == ROLE_KERNEL       ? ON_DEVICE_COMPUTE
                          : role == ROLE_COLLECTIVE ? ON_DEVICE_COMMUNICATION
                                                    : ON_DEVICE_MEMORY;
    for (DevicePart part = 0; part < ON_DEVICE_COUNT; part++)
        if (part == ON_DEVICE_ALL || part == activity || (part == ON_DEVICE_KERNELS && activity != ON_DEVICE_MEMORY) ||
            (part == ON_DEVICE_IN_STEPS && launch->step != NO_INDEX && launch->span.start_ns != NO_NUMBER))
            cover_span(&parts[part].launches, launch->span.start_ns, launch->span.duration_ns);
}

static void add_to_stream(Launches *sums, LaunchShape shape, const Launch *launch) {
    StringId key[] = {shape.device, shape.stream};
    Index index = intern(&sums->stream_keys, KEY(key));
    if (index == sums->streams.count)
        PUSH(sums->streams, (StreamTotal){.device = shape.device, .stream = shape.stream});
    StreamTotal *stream = &sums->streams.items[index];
    int64_t reach_ns = stream->launches.reach_ns;
    if (stream->launches.has_times && launch->span.start_ns > reach_ns)
        add_to(&stream->idle_ns[gap_cause(sums->layer, reach_ns, launch)],
               time_between(reach_ns, launch->span.start_ns));
    cover_span(&stream->launches, launch->span.start_ns, launch->span.duration_ns);
}

static int step_to_interval(const void *step, const void *interval, const void *unused) {
    (void)unused;
    return ORDER(((const StepTotal *)step)->interval, *(const Index *)interval);
}

static void add_to_step(Launches *sums, StringId device, const Launch *launch) {
    Index count = COUNT_UP_TO(sums->steps, &launch->step, step_to_interval, NULL);
    if (!count || sums->steps.items[count - 1].interval != launch->step)
        return;
    StepTotal *step = &sums->steps.items[count - 1];
    if (step->device != device)
        step->on_device = (Coverage){0};
    int64_t before_ns = step->on_device.covered_ns;
    cover_span(&step->on_device, launch->span.start_ns, launch->span.duration_ns);
    add_to(&step->gpu_busy_ns, step->on_device.covered_ns - before_ns);
    step->device = device;
    step->launches++;
    step->end_ns = step->on_device.has_times ? larger(step->end_ns, step->on_device.reach_ns) : step->end_ns;
}

static void device_row(RowSource *w, Index i, Row *row) {
    static const char *const parts[ON_DEVICE_COUNT] = {"all",     "in_steps",      "kernels",
                                                       "compute", "communication", "memory"};
    const DeviceTotal *total = row_item(w, i);
    put(row, "device", number_or_string(w, total->device));
    put(row, "part", cell_string(parts[total->part]));
    put(row, "launches", cell_integer(total->launches.count));
    put(row, "span_ns", cell_integer(time_between(total->launches.first_ns, total->launches.reach_ns)));
    put(row, "covered_ns", cell_integer(total->launches.covered_ns));
}

static void stream_row(RowSource *w, Index i, Row *row) {
    const StreamTotal *stream = row_item(w, i);
    put(row, "device", number_or_string(w, stream->device));
    put(row, "stream_id", number_or_string(w, stream->stream));
    put(row, "host_ns", cell_integer(stream->idle_ns[CAUSE_HOST]));
    put(row, "launch_ns", cell_integer(stream->idle_ns[CAUSE_LAUNCH]));
    put(row, "other_ns", cell_integer(stream->idle_ns[CAUSE_OTHER]));
}

static void step_total_row(RowSource *w, Index i, Row *row) {
    const StepTotal *step = row_item(w, i);
    const Span *span = &w->layer->intervals.items[step->interval];
    put(row, "pid", number_or_string(w, w->layer->tracks.items[span->track].pid));
    put(row, "step", step_cell(w, step->interval));
    put(row, "start_ns", cell_integer(span->start_ns));
    put(row, "wall_ns", cell_integer(span->duration_ns));
    put(row, "end_ns", cell_integer(step->end_ns));
    put(row, "launches", cell_integer(step->launches));
    put(row, "gpu_busy_ns", cell_integer(step->gpu_busy_ns));
    Text name = layer_text(w->layer, span_name(w->layer, span));
    Serving serving;
    bool is_serving = read_serving_step(name, &serving);
    add_step_name(&w->scratch, name);
    put(row, "name", scratch_text(w));
    put(row, "phase", is_serving ? cell_string(serving.phase) : NULL_CELL);
    put(row, "batch", is_serving ? cell_integer(serving.batch) : NULL_CELL);
    put(row, "held_ns", cell_integer(step->held_ns));
    put(row, "is_warm_up", cell_integer(step->is_warm_up));
}

static void step_row(RowSource *w, Index i, Row *row) {
    put(row, "interval_id", record_id(w, RECORD_INTERVAL, *(const Index *)row_item(w, i)));
}

static void step_span_row(RowSource *w, Index i, Row *row) {
    put(row, "interval_id", record_id(w, RECORD_INTERVAL, w->layer->steps.items[i].interval));
    put(row, "step", cell_integer(w->layer->steps.items[i].number));
}

static bool is_profiler_step(const Layer *layer, const Label *label) {
    (void)layer;
    return label->role == ROLE_STEP;
}

void derive_coverage(Layer *layer, Rows *rows) {
    Launches sums = {.layer = layer};
    Indexes steps = select_intervals(layer, is_profiler_step);
    StepTimes times = find_step_times(layer);
    for (Index i = 0; i < layer->steps.count; i++) {
        const StepTime *time = &times.list.items[times.of_step[i]];
        PUSH(sums.steps, (StepTotal){.interval = time->interval,
                                     .end_ns = time->end_ns,
                                     .held_ns = time->held_ns,
                                     .is_warm_up = time->is_warm_up});
    }
    step_times_free(&times);
    Index *order = order_by_device(layer), used = 0;
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[order[i]];
        LaunchShape shape = launch_shape(layer, launch);
        bool is_new = !sums.devices.count || LAST(sums.devices).device != shape.device;
        for (DevicePart part = 0; is_new && part < ON_DEVICE_COUNT; part++)
            PUSH(sums.devices, (DeviceTotal){.device = shape.device, .part = part});
        add_to_device(&sums.devices.items[sums.devices.count - ON_DEVICE_COUNT], launch,
                      span_role(layer, &launch->span));
        add_to_stream(&sums, shape, launch);
        add_to_step(&sums, shape.device, launch);
    }
    for (Index i = 0; i < sums.devices.count; i++)
        if (sums.devices.items[i].launches.count)
            sums.devices.items[used++] = sums.devices.items[i];
    sums.devices.count = used;
    interner_free(&sums.stream_keys);
    free(order);
    rows[0] = sum_tracks(layer);
    rows[1] = ROWS(sums.devices, device_row);
    rows[2] = ROWS(sums.streams, stream_row);
    rows[3] = ROWS(sums.steps, step_total_row);
    rows[4] = ROWS(steps, step_row);
    rows[5] = (Rows){.count = layer->steps.count, .make = step_span_row};
}
