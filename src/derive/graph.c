#include "derive/graph.h"

#include "base/sort.h"

static bool is_input(const Layer *layer, const Label *label) {
    (void)layer;
    return label->role == ROLE_INPUT;
}

static bool is_work(const Layer *layer, const Label *label) {
    return is_real_op_or_call_label(layer, label) || is_input(layer, label) || is_host_collective_label(layer, label);
}

typedef struct {
    int64_t time_ns;
    StringId pid;
    Index track;
} Finish;

static Finish finish_at(const Graph *graph, Index place) {
    Edge edge = graph->work.edges.items[place];
    Index track = graph->layer->intervals.items[edge.interval].track;
    return (Finish){edge_time(graph->layer, edge), graph->layer->tracks.items[track].pid, track};
}

static int compare_edge_to_finish(const void *edge, const void *finish, const void *graph) {
    const Finish a = finish_at(graph, *(const Index *)edge), *b = finish;
    return a.pid != b->pid ? ORDER(a.pid, b->pid) : ORDER(a.time_ns, b->time_ns);
}

static int by_process_and_time(const void *a, const void *b, const void *graph) {
    Finish second = finish_at(graph, *(const Index *)b);
    return compare_edge_to_finish(a, &second, graph);
}

/* Calls outside any op do not count: watchdog threads poll all the time, and nothing waits for them. */
static void index_threads(Graph *graph) {
    const Layer *layer = graph->layer;
    graph->loader_of_process = allocate_indexes(string_id_count(layer));
    for (Index i = 0; i < graph->inputs.edges.count; i++) {
        Index track = layer->intervals.items[graph->inputs.edges.items[i].interval].track;
        Index *loader = &graph->loader_of_process[layer->tracks.items[track].pid];
        *loader = *loader == NO_INDEX ? track : *loader;
    }
    for (Index i = 0; i < graph->work.edges.count; i++) {
        Edge edge = graph->work.edges.items[i];
        if (edge.innermost == NO_INDEX && (role_is_op(span_role(layer, &layer->intervals.items[edge.interval])) ||
                                           layer->nesting.items[edge.interval].parent_op != NO_INDEX))
            PUSH(graph->finishes, i);
    }
    SORT(graph->finishes, by_process_and_time, graph);
}

static bool is_framework_wait(const Layer *layer, const Label *label) {
    return label->role == ROLE_PLAIN && text_contains(layer_text(layer, label->name), "block_until_ready");
}

static int compare_end_to_time(const void *interval, const void *time_ns, const void *layer) {
    return ORDER(span_end(&((const Layer *)layer)->intervals.items[*(const Index *)interval]),
                 *(const int64_t *)time_ns);
}

static int by_end(const void *a, const void *b, const void *layer) {
    int64_t end_ns = span_end(&((const Layer *)layer)->intervals.items[*(const Index *)b]);
    return compare_end_to_time(a, &end_ns, layer);
}

static Indexes select_by_end(const Layer *layer, LabelTest test) {
    Indexes spans = has_label(layer, test) ? select_intervals(layer, test) : (Indexes){0};
    SORT(spans, by_end, layer);
    return spans;
}

/* An op that a reader made up, to name launches by, lies beside their stream. It queued nothing. */
static bool has_call(const Layer *layer, const Launch *launch) {
    return launch->call != NO_INDEX ||
           (launch->op != NO_INDEX &&
            layer->tracks.items[layer->intervals.items[launch->op].track].kind == TRACK_THREAD);
}

void graph_build(const Layer *layer, Graph *graph) {
    *graph = (Graph){.layer = layer};
    for (Index i = 0; i < layer->launches.count; i++)
        graph->has_calls |= has_call(layer, &layer->launches.items[i]);
    dependencies_find(layer, &graph->dependencies);
    stretches_cut(layer, is_work, &graph->work);
    stretches_cut(layer, is_input, &graph->inputs);
    index_threads(graph);
    graph->framework_waits = select_by_end(layer, is_framework_wait);
    graph->collectives = select_by_end(layer, is_host_collective_label);
}

void graph_free(Graph *graph) {
    dependencies_free(&graph->dependencies);
    stretches_free(&graph->work);
    stretches_free(&graph->inputs);
    free(graph->finishes.items);
    free(graph->framework_waits.items);
    free(graph->collectives.items);
    free(graph->loader_of_process);
}

/* Two launches may overlap a little, and then the later one waited for that much of the earlier. */
static void add_launch(const Layer *layer, Index launch, int64_t by_ns, CauseKind kind, Causes *causes) {
    const Span *span = launch == NO_INDEX ? NULL : &layer->launches.items[launch].span;
    if (span && span->start_ns != NO_NUMBER && span->start_ns < by_ns)
        PUSH(*causes, (Cause){smaller(span_end(span), by_ns), launch, NO_INDEX, kind, NO_INDEX});
}

const Cause *latest_cause(const Causes *causes) {
    const Cause *latest = NULL;
    for (Index i = 0; i < causes->count; i++)
        latest = !latest || causes->items[i].time_ns > latest->time_ns ? &causes->items[i] : latest;
    return latest;
}

/* A launch may start before its call returns. A call that took very long by then was at work, loading code as a rule.
 */
static Cause call_as_cause(const Layer *layer, const Launch *launch, const Cause *stream, int64_t by_ns) {
    const Span *call = &layer->intervals.items[launch_caller(launch)];
    bool is_slow = time_between(larger(call->start_ns, stream ? stream->time_ns : INT64_MIN), by_ns) >= UNRECORDED_NS &&
                   launch->call != NO_INDEX && span_role(layer, &launch->span) != ROLE_MEMCPY;
    return (Cause){smaller(span_end(call) <= by_ns || is_slow ? span_end(call) : call->start_ns, by_ns), NO_INDEX,
                   call->track, BY_CALL, NO_INDEX};
}

void find_launch_causes(const Graph *graph, Index index, int64_t by_ns, Causes *causes) {
    const Layer *layer = graph->layer;
    const Launch *launches = layer->launches.items, *launch = &launches[index];
    Index before = index;
    causes->count = 0;
    while (before > 0 && launches[before - 1].span.track == launch->span.track &&
           launches[before - 1].span.start_ns >= by_ns)
        before--;
    if (before > 0 && launches[before - 1].span.track == launch->span.track)
        add_launch(layer, before - 1, by_ns, BY_STREAM, causes);
    if (has_call(layer, launch)) {
        Cause call = call_as_cause(layer, launch, latest_cause(causes), by_ns);
        PUSH(*causes, call);
    }
    const Awaits *awaits = &graph->dependencies.launches;
    const Await *last = await_of(awaits, index);
    for (Index at = last ? (Index)(last - awaits->items) + 1 : 0; at-- > 0 && awaits->items[at].waiter == index;)
        add_launch(layer, awaits->items[at].launch, by_ns, BY_EVENT, causes);
    const Cause *latest = latest_cause(causes);
    if (!(last && graph->dependencies.has_records) && (!latest || latest->time_ns <= by_ns - NOTABLE_WAIT_NS))
        add_launch(layer, last_launch_to_end(&graph->dependencies, by_ns), by_ns, BY_EVENT, causes);
}

GapCause gap_cause(const Layer *layer, int64_t opened_ns, const Launch *next) {
    if (next->call != NO_INDEX && layer->intervals.items[next->call].start_ns > opened_ns)
        return CAUSE_HOST;
    return time_between(opened_ns, next->span.start_ns) < NOTABLE_WAIT_NS ? CAUSE_LAUNCH : CAUSE_OTHER;
}

static bool find_awaited_launch(const Graph *graph, Index call, int64_t by_ns, Cause *cause) {
    const Layer *layer = graph->layer;
    const Await *known = await_of(&graph->dependencies.calls, call);
    bool is_wait = span_role(layer, &layer->intervals.items[call]) == ROLE_WAIT;
    Index launch = known ? known->launch : is_wait ? last_launch_to_end(&graph->dependencies, by_ns) : NO_INDEX;
    if (launch == NO_INDEX || layer->launches.items[launch].span.start_ns >= by_ns)
        return false;
    const Launch *awaited = &layer->launches.items[launch];
    *cause = (Cause){smaller(span_end(&awaited->span), by_ns), launch, NO_INDEX,
                     is_wait || (awaited->call == call && is_blocking_copy(layer, awaited)) ? BY_SYNC : BY_QUEUE, call};
    return true;
}

static Index count_ended(const Graph *graph, const Indexes *spans, int64_t time_ns) {
    return spans->count ? COUNT_UP_TO(*spans, &time_ns, compare_end_to_time, graph->layer) : 0;
}

/* A CPU collective wakes its caller, and only then closes its own record. */
static bool find_ending_collective(const Graph *graph, Index track, int64_t since_ns, int64_t by_ns, Cause *cause) {
    const Layer *layer = graph->layer;
    Index next = count_ended(graph, &graph->collectives, by_ns);
    if (next == graph->collectives.count)
        return false;
    const Span *span = &layer->intervals.items[graph->collectives.items[next]];
    int64_t gap_ns = time_between(larger(since_ns, span->start_ns), by_ns);
    *cause = (Cause){by_ns, NO_INDEX, span->track, BY_THREAD, NO_INDEX};
    return gap_ns >= UNRECORDED_NS && time_between(by_ns, span_end(span)) < gap_ns / 10 && span->track != track &&
           pid_of(layer, span) == layer->tracks.items[track].pid;
}

/* That is how a main thread waits for autograd's. While one thread waits for input, so do the others. */
static bool find_awaited_thread(Graph *graph, Index track, int64_t since_ns, int64_t by_ns, Cause *cause) {
    StringId pid = graph->layer->tracks.items[track].pid;
    Index loader = graph->loader_of_process[pid];
    if (loader != NO_INDEX && loader != track && stretch_before(&graph->inputs, loader, by_ns).innermost != NO_INDEX) {
        *cause = (Cause){by_ns, NO_INDEX, loader, BY_LOADER, NO_INDEX};
        return true;
    }
    Index count = graph->finishes.count
                      ? COUNT_UP_TO(graph->finishes, (&(Finish){by_ns, pid, 0}), compare_edge_to_finish, graph)
                      : 0;
    Finish last = count ? finish_at(graph, graph->finishes.items[count - 1]) : (Finish){INT64_MIN, pid, track};
    *cause = (Cause){last.time_ns, NO_INDEX, last.track, BY_THREAD, NO_INDEX};
    return last.pid == pid && last.time_ns > since_ns && last.track != track;
}

/* JAX waits for the GPU without a call, and its calls have a track of their own. */
static bool find_framework_wait(const Graph *graph, Index track, int64_t since_ns, int64_t by_ns, Cause *cause) {
    const Layer *layer = graph->layer;
    Index count = count_ended(graph, &graph->framework_waits, by_ns);
    Index wait = count ? graph->framework_waits.items[count - 1] : NO_INDEX;
    const Span *span = count ? &layer->intervals.items[wait] : NULL;
    Index launch = span && pid_of(layer, span) == layer->tracks.items[track].pid
                       ? last_launch_to_end(&graph->dependencies, span_end(span))
                       : NO_INDEX;
    if (!span || launch == NO_INDEX)
        return false;
    *cause = (Cause){span_end(&layer->launches.items[launch].span), launch, NO_INDEX, BY_SYNC, wait};
    return cause->time_ns > larger(since_ns, span->start_ns);
}

bool find_piece_cause(Graph *graph, Index track, Stretch piece, int64_t by_ns, Cause *cause) {
    if (piece.innermost == NO_INDEX)
        return find_ending_collective(graph, track, piece.start_ns, by_ns, cause) ||
               find_awaited_thread(graph, track, piece.start_ns, by_ns, cause) ||
               find_framework_wait(graph, track, piece.start_ns, by_ns, cause);
    return role_is_call(span_role(graph->layer, &graph->layer->intervals.items[piece.innermost])) &&
           find_awaited_launch(graph, piece.innermost, by_ns, cause);
}

bool *find_queued_before(const Layer *layer) {
    const Launch *launches = layer->launches.items;
    bool *is_earlier = allocate(layer->launches.count, sizeof *is_earlier);
    for (Index from = 0, to = 0; from < layer->launches.count; from = to) {
        Index called = NO_INDEX;
        for (; to < layer->launches.count && launches[to].span.track == launches[from].span.track; to++)
            called = called == NO_INDEX && launch_caller(&launches[to]) != NO_INDEX ? to : called;
        for (Index i = from; called != NO_INDEX && i < called; i++)
            is_earlier[i] = true;
    }
    return is_earlier;
}
