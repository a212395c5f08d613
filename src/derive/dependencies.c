#include "derive/dependencies.h"

#include "base/sort.h"
#include "layer/arguments.h"

/* A launch's place in its stream's queue. The profiler's correlation ids rise with each call. */
typedef struct {
    StringId device, stream;
    int64_t correlation;
    Index launch;
} Queued;

typedef struct {
    Dependencies *found;
    VECTOR(Queued) queues;
    VECTOR(Link) waiting_calls; /* By correlation. */
    Buffer digits;
    StringId *device_of_pid; /* Where a merged file's devices were renamed, records still name the old number. */
} Finder;

bool is_blocking_copy(const Layer *layer, const Launch *launch) {
    if (launch->call == NO_INDEX || launch->span.start_ns == NO_NUMBER ||
        span_role(layer, &launch->span) != ROLE_MEMCPY)
        return false;
    const Span *call = &layer->intervals.items[launch->call];
    return call->duration_ns >= NOTABLE_WAIT_NS && launch->span.start_ns < span_end(call) &&
           text_contains_ignoring_case(layer_text(layer, span_name(layer, call)), "memcpy");
}

static int in_queue_order(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Queued *a = first, *b = second;
    if (a->device != b->device || a->stream != b->stream)
        return a->device != b->device ? ORDER(a->device, b->device) : ORDER(a->stream, b->stream);
    return ORDER(a->correlation, b->correlation);
}

static StringId known_number(Finder *finder, const Span *record, const char *key) {
    const Layer *layer = finder->found->layer;
    finder->digits.length = 0;
    buffer_add_integer(&finder->digits, layer_integer_argument(layer, record->arguments, key));
    return interner_find(&layer->strings, buffer_text(&finder->digits)) + 1;
}

static StringId device_of_record(Finder *finder, const Span *record) {
    StringId device = finder->device_of_pid[pid_of(finder->found->layer, record)];
    return device && device != AMBIGUOUS ? device : known_number(finder, record, "device");
}

/* The last launch that was queued on a record's stream before a call, or with `after` the first since. */
static Index queued_beside(Finder *finder, const Span *record, const char *stream_key, int64_t correlation,
                           bool after) {
    Queued key = {device_of_record(finder, record), known_number(finder, record, stream_key), correlation, 0};
    Index at = COUNT_UP_TO(finder->queues, &key, in_queue_order, NULL) - !after;
    const Queued *found = at < finder->queues.count ? &finder->queues.items[at] : NULL;
    return found && key.stream && found->device == key.device && found->stream == key.stream ? found->launch : NO_INDEX;
}

static void add_call_await(Finder *finder, int64_t correlation, Index launch) {
    Index count = COUNT_UP_TO(finder->waiting_calls, &(Link){.id = correlation}, links_by_id, NULL);
    if (count && finder->waiting_calls.items[count - 1].id == correlation)
        PUSH(finder->found->calls, (Await){finder->waiting_calls.items[count - 1].interval, launch});
}

static void read_record(Finder *finder, const Span *record) {
    const Layer *layer = finder->found->layer;
    Text kind = layer_text(layer, span_name(layer, record));
    int64_t correlation = layer_integer_argument(layer, record->arguments, "correlation");
    int64_t recorded = layer_integer_argument(layer, record->arguments, "wait_on_cuda_event_record_corr_id");
    Index awaited = recorded < 0 ? NO_INDEX : queued_beside(finder, record, "wait_on_stream", recorded, false);
    if (text_is(kind, "Stream Sync")) {
        add_call_await(finder, correlation, queued_beside(finder, record, "stream", correlation, false));
    } else if (text_is(kind, "Event Sync") && awaited != NO_INDEX) {
        add_call_await(finder, correlation, awaited);
    } else if (text_is(kind, "Stream Wait Event") && awaited != NO_INDEX) {
        Index waiter = queued_beside(finder, record, "stream", correlation, true);
        if (waiter != NO_INDEX)
            PUSH(finder->found->launches, (Await){waiter, awaited});
    }
}

static bool is_record_or_wait(const Layer *layer, const Label *label) {
    (void)layer;
    return label->role == ROLE_SYNC_RECORD || label->role == ROLE_WAIT;
}

static bool is_record(const Layer *layer, const Label *label) {
    (void)layer;
    return label->role == ROLE_SYNC_RECORD;
}

static void read_records(Dependencies *found) {
    const Layer *layer = found->layer;
    Finder finder = {.found = found, .device_of_pid = allocate(string_id_count(layer), sizeof(StringId))};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        LaunchShape shape = launch_shape(layer, launch);
        vote(&finder.device_of_pid[pid_of(layer, &launch->span)], shape.device);
        if (launch->span.start_ns != NO_NUMBER && launch->correlation != NO_NUMBER)
            PUSH(finder.queues, (Queued){shape.device, shape.stream, launch->correlation, i});
    }
    SORT(finder.queues, in_queue_order, NULL);
    Indexes spans = select_intervals(layer, is_record_or_wait);
    for (Index i = 0; i < spans.count; i++) {
        const Span *span = &layer->intervals.items[spans.items[i]];
        if (span_role(layer, span) == ROLE_WAIT)
            PUSH(finder.waiting_calls,
                 (Link){layer_integer_argument(layer, span->arguments, "correlation"), spans.items[i], 0});
    }
    SORT(finder.waiting_calls, links_by_id, NULL);
    for (Index i = 0; i < spans.count; i++)
        if (span_role(layer, &layer->intervals.items[spans.items[i]]) == ROLE_SYNC_RECORD)
            read_record(&finder, &layer->intervals.items[spans.items[i]]);
    free(spans.items);
    free(finder.device_of_pid);
    free(finder.queues.items);
    free(finder.waiting_calls.items);
    buffer_free(&finder.digits);
}

static int64_t end_of(const Layer *layer, Index launch) {
    return launch == NO_INDEX ? INT64_MIN : span_end(&layer->launches.items[launch].span);
}

static int compare_end_to_time(const void *launch, const void *time_ns, const void *layer) {
    return ORDER(end_of(layer, *(const Index *)launch), *(const int64_t *)time_ns);
}

static int by_end(const void *a, const void *b, const void *layer) {
    return ORDER(end_of(layer, *(const Index *)a), end_of(layer, *(const Index *)b));
}

static int by_waiter(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(((const Await *)a)->waiter, ((const Await *)b)->waiter);
}

/* Of several that one waiter awaits, the last to end is the one that counts, and comes last. */
static int by_waiter_and_end(const void *a, const void *b, const void *layer) {
    int order = by_waiter(a, b, NULL);
    return order ? order : by_end(&((const Await *)a)->launch, &((const Await *)b)->launch, layer);
}

void dependencies_find(const Layer *layer, Dependencies *dependencies) {
    *dependencies = (Dependencies){.layer = layer};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (launch->span.start_ns != NO_NUMBER && launch->span.duration_ns > 0)
            PUSH(dependencies->by_end, i);
        if (is_blocking_copy(layer, launch))
            PUSH(dependencies->calls, (Await){launch->call, i});
    }
    SORT(dependencies->by_end, by_end, layer);
    dependencies->has_records = has_label(layer, is_record);
    if (dependencies->has_records)
        read_records(dependencies);
    else
        guess_stream_waits(dependencies);
    SORT(dependencies->calls, by_waiter_and_end, layer);
    find_full_queues(dependencies);
    SORT(dependencies->launches, by_waiter_and_end, layer);
    SORT(dependencies->calls, by_waiter_and_end, layer);
}

void dependencies_free(Dependencies *dependencies) {
    free(dependencies->by_end.items);
    free(dependencies->launches.items);
    free(dependencies->calls.items);
}

Index last_launch_to_end(const Dependencies *dependencies, int64_t time_ns) {
    Index count = COUNT_UP_TO(dependencies->by_end, &time_ns, compare_end_to_time, dependencies->layer);
    return count ? dependencies->by_end.items[count - 1] : NO_INDEX;
}

const Await *await_of(const Awaits *awaits, Index waiter) {
    Index count = awaits->count ? COUNT_UP_TO(*awaits, &(Await){.waiter = waiter}, by_waiter, NULL) : 0;
    return count && awaits->items[count - 1].waiter == waiter ? &awaits->items[count - 1] : NULL;
}
