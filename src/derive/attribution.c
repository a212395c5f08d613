/* Which op launched each kernel, and in which step. docs/chrome.md explains the methods. */
#include "base/sort.h"
#include "derive/derive.h"
#include "derive/steps.h"

typedef struct {
    int64_t id, start_ns;
    uint32_t scope;
} LinkKey;

static int compare_link_to_key(const void *item, const void *wanted, const void *layer) {
    const Link *link = item;
    const LinkKey *key = wanted;
    if (link->scope != key->scope || link->id != key->id)
        return link->scope != key->scope ? ORDER(link->scope, key->scope) : ORDER(link->id, key->id);
    return ORDER(((const Layer *)layer)->intervals.items[link->interval].start_ns, key->start_ns);
}

static int compare_links(const void *a, const void *second, const void *layer) {
    const Link *b = second;
    int order = compare_link_to_key(
        a, &(LinkKey){b->id, ((const Layer *)layer)->intervals.items[b->interval].start_ns, b->scope}, layer);
    return order ? order : ORDER(((const Link *)a)->interval, b->interval);
}

/* Of the intervals that carry `id` in the launch's scope, the last to start by its start, or else the first. */
static Index find_link(const Layer *layer, const Link *links, Index count, int64_t id, const Launch *launch) {
    LinkKey key = {id, launch->span.start_ns, launch->scope};
    Index before = count_up_to(links, count, sizeof *links, &key, compare_link_to_key, layer);
    for (Index at = before ? before - 1 : 0; at <= before && at < count; at++)
        if (links[at].id == id && links[at].scope == key.scope)
            return links[at].interval;
    return NO_INDEX;
}

/* Clocks are coarse, so a call can seem to end just after the op that made it. */
static bool outlasts(const Layer *layer, Index call, Index op) {
    const Span *inner = &layer->intervals.items[call], *outer = &layer->intervals.items[op];
    return inner->track == outer->track && inner->start_ns >= outer->start_ns && inner->start_ns < span_end(outer) &&
           span_end(inner) > span_end(outer);
}

/* Returns false if the launch's ids do not settle the matter. */
static bool attribute_by_id(const Layer *layer, Launch *launch) {
    Method given = launch->method;
    bool has_correlation = launch->correlation != NO_NUMBER;
    /* For some years, PyTorch wrote the correlation there too. */
    Index named =
        is_captures_id(launch->correlation) && launch->external_id == launch->correlation
            ? NO_INDEX
            : find_link(layer, layer->op_external_ids.items, layer->op_external_ids.count, launch->external_id, launch);
    if (has_correlation)
        launch->call = find_link(layer, layer->call_correlations.items, layer->call_correlations.count,
                                 launch->correlation, launch);
    if (launch->call != NO_INDEX)
        launch->op = named != NO_INDEX && outlasts(layer, launch->call, named)
                         ? named
                         : layer->nesting.items[launch->call].parent_op;
    bool is_given = given == BY_NAME || given == BY_FLOW;
    if (named != NO_INDEX && (is_given || launch->op == NO_INDEX)) {
        launch->op = named;
        launch->method = is_given ? given : BY_EXTERNAL_ID;
        return true;
    }
    bool has_no_call = launch->call == NO_INDEX && (has_correlation || given == NO_LAUNCH_CALL);
    launch->method = has_no_call ? NO_LAUNCH_CALL : launch->op == NO_INDEX ? OUTSIDE_OP : BY_CORRELATION;
    return has_correlation || has_no_call;
}

static int launch_index_by_start(const void *a, const void *b, const void *launches) {
    const Launch *all = launches;
    return ORDER(all[*(const Index *)a].span.start_ns, all[*(const Index *)b].span.start_ns);
}

/* Shortest first, then the latest to start. */
static int index_by_length(const void *first, const void *second, const void *spans) {
    const Span *a = (const Span *)spans + *(const Index *)first, *b = (const Span *)spans + *(const Index *)second;
    if (a->duration_ns != b->duration_ns)
        return ORDER(a->duration_ns, b->duration_ns);
    return a->start_ns != b->start_ns ? ORDER(b->start_ns, a->start_ns) : ORDER(b, a);
}

static Index launches_started_by(const Layer *layer, const Indexes *sorted, int64_t time_ns) {
    Index low = 0, high = sorted->count;
    while (low < high) {
        Index middle = low + (high - low) / 2;
        if (layer->launches.items[sorted->items[middle]].span.start_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Index next_unclaimed(Index *next, Index at) {
    for (; next[at] != at; at = next[at])
        next[at] = next[next[at]];
    return at;
}

/* Ops, shortest first, claim the launches that start inside them. `next` skips those already claimed. */
static void attribute_by_time(Layer *layer, Indexes *waiting) {
    Indexes ops = select_intervals(layer, is_op_label);
    SORT(ops, index_by_length, layer->intervals.items);
    SORT(*waiting, launch_index_by_start, layer->launches.items);
    Index *next = allocate_indexes(waiting->count + 1);
    for (Index i = 0; i <= waiting->count; i++)
        next[i] = i;
    for (Index i = 0; i < ops.count; i++) {
        const Span *op = &layer->intervals.items[ops.items[i]];
        Index at = launches_started_by(layer, waiting, op->start_ns - 1);
        while ((at = next_unclaimed(next, at)) < waiting->count) {
            Launch *launch = &layer->launches.items[waiting->items[at]];
            if (launch->span.start_ns > span_end(op))
                break;
            launch->op = ops.items[i];
            launch->method = BY_TIME;
            next[at] = at + 1;
        }
    }
    free(next);
    free(ops.items);
}

void assign_steps(Layer *layer) {
    Indexes steps = list_steps(layer);
    for (Index i = 0; i < layer->launches.count; i++) {
        Launch *launch = &layer->launches.items[i];
        launch->step = step_of(layer, &steps, launch->method == BY_FLOW ? launch->op : launch_caller(launch));
    }
    free(steps.items);
}

static int launch_by_track_and_start(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Span *a = &((const Launch *)first)->span, *b = &((const Launch *)second)->span;
    return a->track != b->track ? ORDER(a->track, b->track) : ORDER(a->start_ns, b->start_ns);
}

void derive_attribution(Layer *layer) {
    SORT(layer->launches, launch_by_track_and_start, NULL);
    SORT(layer->call_correlations, compare_links, layer);
    SORT(layer->op_external_ids, compare_links, layer);
    Indexes waiting = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        Launch *launch = &layer->launches.items[i];
        launch->call = launch->op = launch->step = launch->forward_op = NO_INDEX;
        if (!attribute_by_id(layer, launch))
            PUSH(waiting, i);
    }
    if (waiting.count)
        attribute_by_time(layer, &waiting);
    free(waiting.items);
}
