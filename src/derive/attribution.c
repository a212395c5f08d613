/* Which op launched each kernel, and in which step. docs/chrome.md explains the five methods. */
#include "base/sort.h"
#include "derive/derive.h"
#include "derive/steps.h"

typedef struct {
    int64_t id, start_ns;
} LinkKey;

static int compare_link_to_key(const void *item, const void *wanted, const void *layer) {
    const Link *link = item;
    const LinkKey *key = wanted;
    if (link->id != key->id)
        return ORDER(link->id, key->id);
    return ORDER(((const Layer *)layer)->intervals.items[link->interval].start_ns, key->start_ns);
}

static int compare_links(const void *a, const void *second, const void *layer) {
    const Link *b = second;
    int order =
        compare_link_to_key(a, &(LinkKey){b->id, ((const Layer *)layer)->intervals.items[b->interval].start_ns}, layer);
    return order ? order : ORDER(((const Link *)a)->interval, b->interval);
}

/* Of the intervals that carry `id`, the last to start by `start_ns`, or else the first. */
static Index find_link(const Layer *layer, const Link *links, Index count, int64_t id, int64_t start_ns) {
    Index before = count_up_to(links, count, sizeof *links, &(LinkKey){id, start_ns}, compare_link_to_key, layer);
    if (before > 0 && links[before - 1].id == id)
        return links[before - 1].interval;
    return before < count && links[before].id == id ? links[before].interval : NO_INDEX;
}

/* Returns false if the launch's ids do not settle the matter. */
static bool attribute_by_id(const Layer *layer, Launch *launch) {
    int64_t start_ns = launch->span.start_ns;
    if (launch->correlation != NO_NUMBER) {
        launch->call = find_link(layer, layer->call_correlations.items, layer->call_correlations.count,
                                 launch->correlation, start_ns);
        launch->op = launch->call == NO_INDEX ? NO_INDEX : layer->nesting.items[launch->call].parent_op;
        launch->method = launch->call == NO_INDEX ? NO_LAUNCH_CALL
                         : launch->op == NO_INDEX ? OUTSIDE_OP
                                                  : BY_CORRELATION;
        return true;
    }
    launch->op =
        find_link(layer, layer->op_external_ids.items, layer->op_external_ids.count, launch->external_id, start_ns);
    launch->method = launch->op == NO_INDEX ? OUTSIDE_OP : BY_EXTERNAL_ID;
    return launch->op != NO_INDEX;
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

/* A launch belongs to the step that was running in its process when it was called. */
static void assign_steps(Layer *layer) {
    Indexes steps = list_steps(layer);
    for (Index i = 0; i < layer->launches.count && steps.count; i++)
        layer->launches.items[i].step = step_of(layer, &steps, launch_caller(&layer->launches.items[i]));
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
    assign_steps(layer);
}
