/* Follows the flows that join a forward op to its backward op. */
#include "base/sort.h"
#include "derive/derive.h"
#include "layer/arguments.h"

static int compare_span_to_point(const void *item, const void *key, const void *unused) {
    (void)unused;
    const Span *span = item;
    const Point *point = key;
    /* Never equal, so that the search stops before the spans that start at the point. */
    return span->track != point->track ? ORDER(span->track, point->track) : span->start_ns < point->time_ns ? -1 : 1;
}

/* The outermost op that starts exactly at the point. On a coarse clock, a step or a wrapper may start there too. */
static Index op_at(const Layer *layer, const Point *point) {
    enum { MOST_TIES = 64 };
    Index first = COUNT_UP_TO(layer->intervals, point, compare_span_to_point, NULL);
    for (Index i = first; i < layer->intervals.count && i - first < MOST_TIES; i++) {
        const Span *span = &layer->intervals.items[i];
        if (span->track != point->track || span->start_ns != point->time_ns)
            break;
        Role role = span_role(layer, span);
        if (role_is_op(role) && role != ROLE_STEP && role != ROLE_ENGINE)
            return i;
    }
    return NO_INDEX;
}

static int by_id_and_time(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Point *a = first, *b = second;
    return a->id != b->id ? ORDER(a->id, b->id) : ORDER(a->time_ns, b->time_ns);
}

Index *find_forward_ops(const Layer *layer) {
    Points ends = {0};
    for (Index i = 0; i < layer->flows.count; i++)
        if (layer->labels.items[layer->flows.items[i].label].role == ROLE_BACKWARD_FLOW)
            PUSH(ends, layer->flows.items[i]);
    if (!ends.count)
        return NULL;
    SORT(ends, by_id_and_time, NULL);

    Index *forward_ops = allocate_indexes(layer->intervals.count);
    Index forward = NO_INDEX;
    for (Index i = 0; i < ends.count; i++) {
        const Point *end = &ends.items[i];
        Index op = op_at(layer, end);
        if (i > 0 && end[-1].id != end->id)
            forward = NO_INDEX;
        if (end->phase == 's')
            forward = op;
        else if (op != NO_INDEX)
            forward_ops[op] = forward;
    }
    for (Index i = 0; i < layer->intervals.count; i++)
        if (forward_ops[i] == NO_INDEX && layer->nesting.items[i].parent_op != NO_INDEX)
            forward_ops[i] = forward_ops[layer->nesting.items[i].parent_op];
    free(ends.items);
    return forward_ops;
}

void derive_forward_ops(Layer *layer) {
    Index *forward_ops = find_forward_ops(layer);
    for (Index i = 0; forward_ops && i < layer->launches.count; i++)
        if (layer->launches.items[i].op != NO_INDEX)
            layer->launches.items[i].forward_op = forward_ops[layer->launches.items[i].op];
    free(forward_ops);
}

typedef enum { PASS_UNKNOWN, PASS_FORWARD, PASS_BACKWARD } Pass;

/* PyTorch numbers an op only while it records gradients, and names a forward thread only for a backward op. */
static Pass pass_of(const Layer *layer, Index set) {
    Text number = layer_shared_argument(layer, set, "Sequence number");
    Text thread = layer_shared_argument(layer, set, "Fwd thread id");
    if (!number.length || text_starts(number, "-") || !thread.length)
        return PASS_UNKNOWN;
    return text_is(thread, "0") ? PASS_FORWARD : PASS_BACKWARD;
}

/* A checkpoint runs forward ops again inside whichever backward op first needs their results. */
void drop_recomputation(Layer *layer) {
    bool any = false;
    for (Index i = 0; !any && i < layer->launches.count; i++)
        any = layer->launches.items[i].forward_op != NO_INDEX;
    if (!any)
        return;
    uint8_t *of_set = allocate(layer->argument_sets.count, 1), *of_interval = allocate(layer->intervals.count, 1);
    for (Index set = 0; set < layer->argument_sets.count; set++)
        of_set[set] = (uint8_t)pass_of(layer, set);
    for (Index i = 0; i < layer->intervals.count; i++) {
        Index set = layer->intervals.items[i].arguments.set, parent = layer->nesting.items[i].parent_op;
        of_interval[i] = set == NO_INDEX ? PASS_UNKNOWN : of_set[set];
        if (of_interval[i] == PASS_UNKNOWN && parent != NO_INDEX)
            of_interval[i] = of_interval[parent];
    }
    for (Index i = 0; i < layer->launches.count; i++) {
        Launch *launch = &layer->launches.items[i];
        if (launch->op != NO_INDEX && of_interval[launch->op] == PASS_FORWARD)
            launch->forward_op = NO_INDEX;
    }
    free(of_set);
    free(of_interval);
}
