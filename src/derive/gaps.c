/* The stretches in which a device ran nothing, and what the host was doing then. */
#include "base/sort.h"
#include "derive/derive.h"
#include "derive/selection.h"

typedef struct {
    int64_t start_ns;
    StringId device;
    Index launch;
} Start;

static int by_device_and_start(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Start *a = first, *b = second;
    return a->device != b->device ? ORDER(a->device, b->device) : ORDER(a->start_ns, b->start_ns);
}

/* Whatever covers over half of the gap covers its middle. */
static Index find_host_op(const Layer *layer, const Indexes *ops, const Launch *next, int64_t from_ns, int64_t to_ns) {
    Index caller = launch_caller(next);
    if (caller == NO_INDEX)
        return NO_INDEX;
    int64_t half_ns = (to_ns - from_ns) / 2;
    Index op = last_to_start(layer, ops, layer->intervals.items[caller].track, from_ns + half_ns);
    for (; op != NO_INDEX; op = layer->nesting.items[op].parent_op) {
        const Span *span = &layer->intervals.items[op];
        if (smaller(span_end(span), to_ns) - larger(span->start_ns, from_ns) > half_ns)
            break;
    }
    return op;
}

void derive_gaps(Layer *layer) {
    VECTOR(Start) starts = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (launch->span.start_ns != NO_NUMBER)
            PUSH(starts, (Start){launch->span.start_ns, launch_shape(layer, launch).device, i});
    }
    if (!starts.count)
        return;
    SORT(starts, by_device_and_start, NULL);
    Indexes ops = select_intervals(layer, is_op_label);
    Index latest = starts.items[0].launch;
    for (Index i = 1; i < starts.count; i++) {
        const Launch *launch = &layer->launches.items[starts.items[i].launch];
        int64_t reach_ns = span_end(&layer->launches.items[latest].span);
        bool is_same_device = starts.items[i].device == starts.items[i - 1].device;
        if (is_same_device && launch->span.start_ns > reach_ns)
            PUSH(layer->gaps, (Gap){latest, starts.items[i].launch,
                                    find_host_op(layer, &ops, launch, reach_ns, launch->span.start_ns)});
        if (!is_same_device || span_end(&launch->span) >= reach_ns)
            latest = starts.items[i].launch;
    }
    free(ops.items);
    free(starts.items);
}
