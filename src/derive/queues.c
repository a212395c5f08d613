/* The waits that a trace implies without recording them: for another stream, and for room in a full queue. */
#include "base/sort.h"
#include "derive/dependencies.h"

/* A driver's queue holds about a thousand launches. */
enum { FULL_QUEUE = 200 };

/* Each wait is looked up on every stream, so only so many count. */
enum { MOST_STREAMS = 32 };

static int64_t called_at(const Layer *layer, const Launch *launch) {
    return launch_caller(launch) == NO_INDEX ? INT64_MIN : layer->intervals.items[launch_caller(launch)].start_ns;
}

typedef struct {
    Index first, count; /* Of its launches. */
} Stream;

typedef struct {
    Dependencies *found;
    VECTOR(Stream) streams;
    int64_t *queued_ns; /* By launch: when it and all before it on its stream had been called. */
} Streams;

static int busiest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const Stream *)second)->count, ((const Stream *)first)->count);
}

static void list_streams(Streams *all) {
    const Layer *layer = all->found->layer;
    all->queued_ns = allocate(layer->launches.count, sizeof *all->queued_ns);
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        bool follows = i && launch[-1].span.track == launch->span.track;
        if (!follows || !all->streams.count)
            PUSH(all->streams, (Stream){i, 0});
        LAST(all->streams).count++;
        all->queued_ns[i] = larger(follows ? all->queued_ns[i - 1] : INT64_MIN, called_at(layer, launch));
    }
    SORT(all->streams, busiest_first, NULL);
    all->streams.count = (Index)smaller(all->streams.count, MOST_STREAMS);
}

static void await_other_streams(Streams *all, Index waiter, int64_t wait_ns) {
    const Launch *launches = all->found->layer->launches.items;
    for (Index i = 0; i < all->streams.count; i++) {
        Stream stream = all->streams.items[i];
        Index queued = count_up_to(all->queued_ns + stream.first, stream.count, sizeof wait_ns, &wait_ns,
                                   integers_ascending, NULL);
        const Span *last = queued ? &launches[stream.first + queued - 1].span : NULL;
        if (last && last->track != launches[waiter].span.track && last->start_ns != NO_NUMBER &&
            span_end(last) <= launches[waiter].span.start_ns)
            PUSH(all->found->launches, (Await){waiter, stream.first + queued - 1});
    }
}

static bool is_stream_wait(const Layer *layer, const Label *label) {
    return label->role == ROLE_CALL && text_contains(layer_text(layer, label->name), "StreamWaitEvent");
}

void guess_stream_waits(Dependencies *dependencies) {
    const Layer *layer = dependencies->layer;
    if (!layer->launches.count || !has_label(layer, is_stream_wait))
        return;
    Streams all = {.found = dependencies};
    Index *first_launch = allocate_indexes(layer->intervals.count);
    bool *is_wait = test_labels(layer, is_stream_wait);
    list_streams(&all);
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (launch->call == NO_INDEX || launch->span.start_ns == NO_NUMBER)
            continue;
        Index *first = &first_launch[launch->call];
        if (*first == NO_INDEX || launch->span.start_ns < layer->launches.items[*first].span.start_ns)
            *first = i;
    }
    const Span *wait = NULL;
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        if (wait && wait->track == span->track && first_launch[i] != NO_INDEX)
            await_other_streams(&all, first_launch[i], wait->start_ns);
        wait = is_wait[span->label] ? span : first_launch[i] == NO_INDEX ? wait : NULL;
    }
    FREE_ALL(all.streams.items, all.queued_ns, first_launch, is_wait);
}

void find_full_queues(Dependencies *dependencies) {
    const Layer *layer = dependencies->layer;
    const Indexes *by_end = &dependencies->by_end;
    VECTOR(int64_t) calls = {0}, ends = {0};
    Awaits blocked = {0};
    for (Index i = 0; by_end->count >= FULL_QUEUE && i < by_end->count; i++) {
        PUSH(calls, called_at(layer, &layer->launches.items[by_end->items[i]]));
        PUSH(ends, span_end(&layer->launches.items[by_end->items[i]].span));
    }
    /* A launch with no call may have been queued at any time, and so is never known to be outstanding. */
    for (Index i = 0; i < calls.count; i++)
        calls.items[i] = calls.items[i] == INT64_MIN ? ends.items[i] : calls.items[i];
    SORT(calls, integers_ascending, NULL);
    for (Index i = 0; calls.count && i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        if (span->duration_ns < NOTABLE_WAIT_NS || span_role(layer, span) != ROLE_CALL ||
            await_of(&dependencies->calls, i))
            continue;
        int64_t before_ns = span->start_ns - 1;
        int64_t outstanding = (int64_t)COUNT_UP_TO(calls, &before_ns, integers_ascending, NULL) -
                              COUNT_UP_TO(ends, &span->start_ns, integers_ascending, NULL);
        Index last = outstanding >= FULL_QUEUE ? last_launch_to_end(dependencies, span_end(span)) : NO_INDEX;
        if (last != NO_INDEX && span_end(&layer->launches.items[last].span) > span->start_ns &&
            layer->launches.items[last].call != i)
            PUSH(blocked, (Await){i, last});
    }
    for (Index i = 0; i < blocked.count; i++)
        PUSH(dependencies->calls, blocked.items[i]);
    free(blocked.items);
    free(calls.items);
    free(ends.items);
}
