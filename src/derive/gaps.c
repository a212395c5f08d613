/* The stretches in which a device ran nothing, and what the host was doing then. */
#include "derive/gaps.h"

#include "base/sort.h"
#include "derive/derive.h"
#include "derive/selection.h"

enum { LONGEST_LAUNCH_NS = 30000 };

typedef struct {
    int64_t start_ns;
    StringId device;
} Start;

static int by_device_and_start(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Start *a = first, *b = second;
    return a->device != b->device ? ORDER(a->device, b->device) : ORDER(a->start_ns, b->start_ns);
}

Index *order_by_device(const Layer *layer) {
    Start *starts = allocate(layer->launches.count, sizeof *starts);
    for (Index i = 0; i < layer->launches.count; i++)
        starts[i] =
            (Start){layer->launches.items[i].span.start_ns, launch_shape(layer, &layer->launches.items[i]).device};
    Index *order = sorted_order(starts, layer->launches.count, sizeof *starts, by_device_and_start, NULL);
    free(starts);
    return order;
}

GapCause gap_cause(const Layer *layer, int64_t opened_ns, const Launch *next) {
    if (next->call != NO_INDEX && layer->intervals.items[next->call].start_ns > opened_ns)
        return CAUSE_HOST;
    return time_between(opened_ns, next->span.start_ns) < LONGEST_LAUNCH_NS ? CAUSE_LAUNCH : CAUSE_OTHER;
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

static void add_gap(Layer *layer, const Indexes *ops, Interner *keys, Index before, Index after) {
    const Launch *next = &layer->launches.items[after];
    int64_t opened_ns = span_end(&layer->launches.items[before].span);
    Gap gap = {before, after, find_host_op(layer, ops, next, opened_ns, next->span.start_ns),
               gap_cause(layer, opened_ns, next)};
    PUSH(layer->gaps, gap);
    Index key[] = {launch_shape(layer, next).device, interval_name(layer, gap.host_op), gap.cause};
    Index index = intern(keys, KEY(key));
    if (index == layer->gap_totals.count)
        PUSH(layer->gap_totals, (GapTotal){.device = key[0], .host_op = key[1], .cause = gap.cause});
    count_length(&layer->gap_totals.items[index].gaps, time_between(opened_ns, next->span.start_ns));
}

void derive_gaps(Layer *layer) {
    if (!layer->launches.count)
        return;
    Index *order = order_by_device(layer), latest = NO_INDEX;
    Indexes ops = select_intervals(layer, is_op_label);
    Interner keys = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[order[i]];
        if (launch->span.start_ns == NO_NUMBER)
            continue;
        const Launch *last = latest == NO_INDEX ? NULL : &layer->launches.items[latest];
        bool follows = last && launch_shape(layer, last).device == launch_shape(layer, launch).device;
        if (follows && launch->span.start_ns > span_end(&last->span))
            add_gap(layer, &ops, &keys, latest, order[i]);
        if (!follows || span_end(&launch->span) >= span_end(&last->span))
            latest = order[i];
    }
    interner_free(&keys);
    free(ops.items);
    free(order);
}
