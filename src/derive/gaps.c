/* The stretches in which a device ran nothing, and what the host was doing then. */
#include "derive/gaps.h"

#include "base/sort.h"
#include "derive/derivations.h"
#include "derive/lengths.h"
#include "derive/selection.h"

/* A stretch between two launches in which their device ran nothing. */
typedef struct {
    Index before, after, host_op;
    GapCause cause;
} Gap;

typedef struct {
    StringId device, host_op;
    GapCause cause;
    Lengths gaps;
} GapTotal;

typedef struct {
    VECTOR(Gap) list;
    VECTOR(GapTotal) totals;
    Interner keys;
} Gaps;

static const char *const cause_names[CAUSE_COUNT] = {"host", "launch", "other"};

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

static void add_gap(Layer *layer, const Indexes *ops, Gaps *gaps, Index before, Index after) {
    const Launch *next = &layer->launches.items[after];
    int64_t opened_ns = span_end(&layer->launches.items[before].span);
    Gap gap = {before, after, find_host_op(layer, ops, next, opened_ns, next->span.start_ns),
               gap_cause(layer, opened_ns, next)};
    PUSH(gaps->list, gap);
    Index key[] = {launch_shape(layer, next).device, interval_name(layer, gap.host_op), gap.cause};
    Index index = intern(&gaps->keys, KEY(key));
    if (index == gaps->totals.count)
        PUSH(gaps->totals, (GapTotal){.device = key[0], .host_op = key[1], .cause = gap.cause});
    count_length(&gaps->totals.items[index].gaps, time_between(opened_ns, next->span.start_ns));
}

static void gap_row(RowSource *w, Index i, Row *row) {
    const Gap *gap = row_item(w, i);
    put(row, "before_launch_id", record_id(w, RECORD_LAUNCH, gap->before));
    put(row, "after_launch_id", record_id(w, RECORD_LAUNCH, gap->after));
    put(row, "host_interval_id", record_id(w, RECORD_INTERVAL, gap->host_op));
    put(row, "cause", cell_string(cause_names[gap->cause]));
}

static void gap_total_row(RowSource *w, Index i, Row *row) {
    const GapTotal *total = row_item(w, i);
    put(row, "device", number_or_string(w, total->device));
    put(row, "cause", cell_string(cause_names[total->cause]));
    put(row, "host_op", string_cell(w, total->host_op));
    put_lengths(row, "gaps", total->gaps);
}

void derive_gaps(Layer *layer, Rows *rows) {
    if (!layer->launches.count)
        return;
    Index *order = order_by_device(layer), latest = NO_INDEX;
    Indexes ops = select_intervals(layer, is_op_label);
    Gaps gaps = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[order[i]];
        if (launch->span.start_ns == NO_NUMBER)
            continue;
        const Launch *last = latest == NO_INDEX ? NULL : &layer->launches.items[latest];
        bool follows = last && launch_shape(layer, last).device == launch_shape(layer, launch).device;
        if (follows && launch->span.start_ns > span_end(&last->span))
            add_gap(layer, &ops, &gaps, latest, order[i]);
        if (!follows || span_end(&launch->span) >= span_end(&last->span))
            latest = order[i];
    }
    rows[0] = ROWS(gaps.list, gap_row);
    rows[1] = ROWS(gaps.totals, gap_total_row);
    interner_free(&gaps.keys);
    free(ops.items);
    free(order);
}
