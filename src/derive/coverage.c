/* The time that spans cover: on each track, device and stream, and in each step. */
#include "base/sort.h"
#include "derive/derive.h"
#include "derive/gaps.h"

typedef struct {
    int64_t start_ns, duration_ns;
    Index track;
} Extent;

static Index count_spans(const Layer *layer) {
    return layer->intervals.count + layer->launches.count + (layer->tracks.count ? layer->stages.count : 0);
}

/* The intervals come first, then the launches, and then the stages, which lie on their layer's one track. */
static Extent extent_at(const Layer *layer, Index i) {
    Index spans = layer->intervals.count + layer->launches.count;
    if (i >= spans)
        return (Extent){layer->stages.items[i - spans].start_ns, layer->stages.items[i - spans].duration_ns, 0};
    const Span *span = i < layer->intervals.count ? &layer->intervals.items[i]
                                                  : &layer->launches.items[i - layer->intervals.count].span;
    return (Extent){span->start_ns, span->duration_ns, span->track};
}

static bool is_outermost(const Layer *layer, Index i) {
    return i >= layer->intervals.count || layer->nesting.items[i].parent == NO_INDEX;
}

static int spans_by_track_and_start(const void *a, const void *b, const void *layer) {
    Extent first = extent_at(layer, *(const Index *)a), second = extent_at(layer, *(const Index *)b);
    return first.track != second.track ? ORDER(first.track, second.track) : ORDER(first.start_ns, second.start_ns);
}

static void sum_tracks(Layer *layer) {
    VECTOR(Index) outermost = {0};
    for (Index i = 0; i < layer->tracks.count; i++)
        PUSH(layer->track_totals, (TrackTotal){0});
    for (Index i = 0; i < count_spans(layer); i++) {
        Extent extent = extent_at(layer, i);
        count_length(&layer->track_totals.items[extent.track].spans, extent.duration_ns);
        if (is_outermost(layer, i))
            PUSH(outermost, i);
    }
    SORT(outermost, spans_by_track_and_start, layer);
    for (Index i = 0; i < outermost.count; i++) {
        Extent extent = extent_at(layer, outermost.items[i]);
        cover_span(&layer->track_totals.items[extent.track].outermost, extent.start_ns, extent.duration_ns);
    }
    free(outermost.items);
}

static void add_to_device(DeviceTotal *device, const Launch *launch, Role role) {
    DevicePart activity = role == ROLE_KERNEL       ? PART_COMPUTE
                          : role == ROLE_COLLECTIVE ? PART_COMMUNICATION
                                                    : PART_MEMORY;
    for (DevicePart part = 0; part < PART_COUNT; part++)
        if (part == PART_ALL || part == activity || (part == PART_KERNELS && activity != PART_MEMORY) ||
            (part == PART_IN_STEPS && launch->step != NO_INDEX && launch->span.start_ns != NO_NUMBER))
            cover_span(&device->parts[part], launch->span.start_ns, launch->span.duration_ns);
}

static void add_to_stream(Layer *layer, Interner *streams, LaunchShape shape, const Launch *launch) {
    StringId key[] = {shape.device, shape.stream};
    Index index = intern(streams, KEY(key));
    if (index == layer->stream_totals.count)
        PUSH(layer->stream_totals, (StreamTotal){.device = shape.device, .stream = shape.stream});
    StreamTotal *stream = &layer->stream_totals.items[index];
    int64_t reach_ns = stream->launches.reach_ns;
    if (stream->launches.has_times && launch->span.start_ns > reach_ns)
        add_to(&stream->idle_ns[gap_cause(layer, reach_ns, launch)], time_between(reach_ns, launch->span.start_ns));
    cover_span(&stream->launches, launch->span.start_ns, launch->span.duration_ns);
}

static int step_to_interval(const void *step, const void *interval, const void *unused) {
    (void)unused;
    return ORDER(((const StepTotal *)step)->interval, *(const Index *)interval);
}

static void add_to_step(Layer *layer, StringId device, const Launch *launch) {
    Index count = COUNT_UP_TO(layer->step_totals, &launch->step, step_to_interval, NULL);
    if (!count || layer->step_totals.items[count - 1].interval != launch->step)
        return;
    StepTotal *step = &layer->step_totals.items[count - 1];
    if (step->device != device)
        step->on_device = (Coverage){0};
    int64_t before_ns = step->on_device.covered_ns;
    cover_span(&step->on_device, launch->span.start_ns, launch->span.duration_ns);
    add_to(&step->gpu_busy_ns, step->on_device.covered_ns - before_ns);
    step->device = device;
    step->launches++;
    step->end_ns = step->on_device.has_times ? larger(step->end_ns, step->on_device.reach_ns) : step->end_ns;
}

void derive_coverage(Layer *layer) {
    sum_tracks(layer);
    for (Index i = 0; i < layer->intervals.count; i++)
        if (span_role(layer, &layer->intervals.items[i]) == ROLE_STEP)
            PUSH(layer->step_totals, (StepTotal){.interval = i, .end_ns = span_end(&layer->intervals.items[i])});
    Index *order = order_by_device(layer);
    Interner streams = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[order[i]];
        LaunchShape shape = launch_shape(layer, launch);
        if (!i || LAST(layer->device_totals).device != shape.device)
            PUSH(layer->device_totals, (DeviceTotal){.device = shape.device});
        add_to_device(&LAST(layer->device_totals), launch, span_role(layer, &launch->span));
        add_to_stream(layer, &streams, shape, launch);
        add_to_step(layer, shape.device, launch);
    }
    interner_free(&streams);
    free(order);
}
