/* The critical path: from the last end back to the first start, always to the latest cause that the graph has.
 * Time is charged only by moving one cursor back, so it always adds up. */
#include "derive/critical_path.h"

#include "derive/derivations.h"
#include "derive/graph.h"
#include "derive/savings/savings.h"
#include "derive/step_times.h"
#include "derive/steps.h"

const char *const path_category_names[] = {"compute", "communication", "memory",    "launch_gap",
                                           "host",    "input",         "unrecorded"};

typedef enum { STEADY, WARM_UP, ENDING } Aside;

typedef struct {
    Index step;
    PathCategory category;
    Name name;
    Aside aside;
} PathKey;

typedef struct {
    PathKey key;
    int64_t duration_ns, brief_ns;
} PathTotal;

/* Where the walk is: at a launch, or else on a thread. */
typedef struct {
    Index launch, track;
} Position;

enum { MOST_NAMING_THREADS = 32 };

typedef struct {
    Layer *layer;
    int64_t first_ns, now_ns;
    Graph graph;
    Causes causes;
    Stretches namers[NAMER_COUNT];
    Index *first_named, *next_named; /* By the StringId of a pid, and by track: the threads that have namers. */
    bool *has_steps;                 /* By track. */
    Indexes steps;
    StepTimes times;
    PathNames names;
    bool *is_collective;    /* By label. */
    bool *is_queued_before; /* By launch. */
    Interner keys;
    VECTOR(PathTotal) totals;
    PathStretches *stretches; /* Or NULL. */
} Walk;

/* Moves the cursor back to `time_ns`, if that is earlier. */
static void charge(Walk *walk, int64_t time_ns, PathKey key) {
    time_ns = larger(time_ns, walk->first_ns);
    if (time_ns >= walk->now_ns)
        return;
    Index index = intern(&walk->keys, KEY(key));
    if (index >= walk->totals.count)
        PUSH(walk->totals, (PathTotal){key, 0, 0});
    add_to(&walk->totals.items[index].duration_ns, time_between(time_ns, walk->now_ns));
    if (time_between(time_ns, walk->now_ns) < BRIEF_NS)
        add_to(&walk->totals.items[index].brief_ns, walk->now_ns - time_ns);
    if (walk->stretches)
        PUSH(*walk->stretches,
             (PathStretch){time_ns, walk->now_ns, key.category, key.name.string, step_number(walk->layer, key.step)});
    walk->now_ns = time_ns;
}

/* Of what was begun in a step, or else at that time. */
static Aside aside_of(const Walk *walk, Index step, int64_t time_ns) {
    if (step != NO_INDEX)
        return walk->times.list.items[walk->times.of_step[step_place(walk->layer, step)]].is_warm_up ? WARM_UP : STEADY;
    return time_ns < walk->times.steady_from_ns ? WARM_UP : time_ns >= walk->times.steady_to_ns ? ENDING : STEADY;
}

/* The innermost span that names the thread's time just now, or NO_INDEX. Raises *since_ns to where that begins to hold.
 */
static Index find_namer(Walk *walk, Index track, int64_t *since_ns) {
    Index namer = NO_INDEX;
    for (int i = 0; namer == NO_INDEX && i < NAMER_COUNT; i++) {
        Stretch stretch = stretch_before(&walk->namers[i], track, walk->now_ns);
        *since_ns = larger(*since_ns, stretch.start_ns);
        namer = stretch.innermost;
    }
    return namer;
}

/* A thread that only makes calls, as XLA's and autograd's do, works for whichever other began something last. */
static Name name_between_ops(Walk *walk, Index track, int64_t *since_ns) {
    const Span *spans = walk->layer->intervals.items;
    Index namer = find_namer(walk, track, since_ns);
    const Track *tracks = walk->layer->tracks.items;
    bool asks_others = namer == NO_INDEX && !walk->has_steps[track];
    for (Index other = walk->first_named[tracks[track].pid], tries = 0;
         asks_others && other != NO_INDEX && tries < MOST_NAMING_THREADS; other = walk->next_named[other], tries++) {
        Index found = find_namer(walk, other, since_ns);
        namer =
            found != NO_INDEX && (namer == NO_INDEX || spans[found].start_ns > spans[namer].start_ns) ? found : namer;
    }
    return namer == NO_INDEX ? walk->names.between_ops : walk->names.of_labels[spans[namer].label];
}

/* Charges a thread's time in that interval, or between ops. Steps and waits for input cut it into parts. */
static void charge_thread(Walk *walk, Index track, int64_t time_ns, Index innermost) {
    const Span *spans = walk->layer->intervals.items;
    while (walk->now_ns > larger(time_ns, walk->first_ns)) {
        Stretch input = stretch_before(&walk->graph.inputs, track, walk->now_ns);
        Index step = latest_step(walk->layer, &walk->steps, track, walk->now_ns - 1);
        bool in_step = step != NO_INDEX && span_end(&spans[step]) >= walk->now_ns;
        int64_t since_ns = larger(larger(time_ns, input.start_ns), step == NO_INDEX ? INT64_MIN
                                                                   : in_step        ? spans[step].start_ns
                                                                                    : span_end(&spans[step]));
        const int64_t edges[] = {walk->times.steady_from_ns, walk->times.steady_to_ns};
        for (size_t i = 0; i < COUNT_OF(edges); i++)
            since_ns = edges[i] < walk->now_ns ? larger(since_ns, edges[i]) : since_ns;
        PathKey key = {.step = in_step ? step : NO_INDEX};
        key.name = innermost == NO_INDEX ? name_between_ops(walk, track, &since_ns)
                                         : walk->names.of_labels[spans[innermost].label];
        key.category = innermost != NO_INDEX && walk->is_collective[spans[innermost].label] ? PATH_COMMUNICATION
                       : input.innermost == NO_INDEX                                        ? PATH_HOST
                                                                                            : PATH_INPUT;
        key.aside = aside_of(walk, key.step, walk->now_ns - 1);
        charge(walk, since_ns, key);
    }
}

static Position leave_launch(Walk *walk, Index index) {
    const Layer *layer = walk->layer;
    const Launch *launch = &layer->launches.items[index];
    const Span *cause =
        launch_caller(launch) == NO_INDEX ? &launch->span : &layer->intervals.items[launch_caller(launch)];
    PathKey key = {launch->step, category_of_launch(layer, launch), name_of_launch(layer, &walk->names, launch),
                   aside_of(walk, launch->step, cause->start_ns)};
    key.aside = walk->is_queued_before[index] && walk->steps.count ? WARM_UP : key.aside;
    charge(walk, launch->span.start_ns, key);
    find_launch_causes(&walk->graph, index, walk->now_ns, &walk->causes);
    const Cause *latest = latest_cause(&walk->causes);
    int64_t since_ns = latest ? larger(latest->time_ns, walk->first_ns) : walk->first_ns;
    key.category =
        is_unrecorded(walk->graph.has_calls, time_between(since_ns, walk->now_ns)) ? PATH_UNRECORDED : PATH_LAUNCH_GAP;
    charge(walk, since_ns, key);
    return latest ? (Position){latest->launch, latest->track} : (Position){NO_INDEX, NO_INDEX};
}

static Position leave_piece(Walk *walk, Index track) {
    Stretch piece = stretch_before(&walk->graph.work, track, walk->now_ns);
    Cause cause;
    bool has_waited =
        find_piece_cause(&walk->graph, track, piece, walk->now_ns, &cause) &&
        cause.time_ns >
            (piece.innermost == NO_INDEX ? piece.start_ns : walk->layer->intervals.items[piece.innermost].start_ns);
    charge_thread(walk, track, has_waited ? cause.time_ns : piece.start_ns, piece.innermost);
    return has_waited ? (Position){cause.launch, cause.track} : (Position){NO_INDEX, track};
}

static Position find_ends(Walk *walk) {
    const Layer *layer = walk->layer;
    Position last = {NO_INDEX, NO_INDEX};
    for (Index i = 0; i < layer_span_count(layer); i++) {
        bool is_launch = i >= layer->intervals.count;
        const Span *span = layer_span(layer, i);
        if (!is_op_or_timed_launch(layer, i))
            continue;
        walk->first_ns = smaller(walk->first_ns, span->start_ns);
        if (span_end(span) >= walk->now_ns)
            last = is_launch ? (Position){i - layer->intervals.count, NO_INDEX} : (Position){NO_INDEX, span->track};
        walk->now_ns = larger(walk->now_ns, span_end(span));
    }
    return last;
}

static void path_row(RowSource *w, Index i, Row *row) {
    static const char *const asides[] = {NULL, "warm-up", "ending"};
    const PathTotal *total = row_item(w, i);

    put(row, "step", step_cell(w, total->key.step));
    put(row, "category", cell_string(path_category_names[total->key.category]));
    put(row, "name", cell_text(name_text(w->layer, total->key.name)));
    put(row, "duration_ns", cell_integer(total->duration_ns));
    put(row, "aside", cell_string(asides[total->key.aside]));
}

static void list_named_threads(Walk *walk) {
    const Layer *layer = walk->layer;
    walk->first_named = allocate_indexes(string_id_count(layer));
    walk->next_named = allocate_indexes(layer->tracks.count);
    walk->has_steps = allocate(layer->tracks.count, sizeof *walk->has_steps);
    for (Index track = layer->tracks.count; track-- > 0;) {
        bool has_namers = false;
        for (int i = 0; i < NAMER_COUNT; i++)
            has_namers |= walk->namers[i].first_edge[track + 1] > walk->namers[i].first_edge[track];
        if (has_namers && layer->tracks.items[track].kind == TRACK_THREAD) {
            walk->next_named[track] = walk->first_named[layer->tracks.items[track].pid];
            walk->first_named[layer->tracks.items[track].pid] = track;
        }
    }
    for (Index i = 0; i < walk->steps.count; i++)
        walk->has_steps[layer->intervals.items[walk->steps.items[i]].track] = true;
}

static void prepare(Walk *walk) {
    Layer *layer = walk->layer;
    walk->steps = list_steps(layer);
    walk->times = find_step_times(layer);
    walk->names = find_path_names(layer);
    walk->is_collective = test_labels(layer, is_host_collective_label);

    walk->is_queued_before = find_queued_before(layer);
    graph_build(layer, &walk->graph);
    for (int i = 0; i < NAMER_COUNT; i++)
        stretches_cut(layer, namer_tests[i], &walk->namers[i]);
    list_named_threads(walk);
}

/* What the verdict is about, by category and name. A verdict needs something to be about. */
static PathShares find_steady_shares(Walk *walk) {
    PathShares shares = {0};
    Interner keys = {0};
    bool has_steady = false;
    for (Index i = 0; i < walk->totals.count; i++)
        has_steady |=
            walk->totals.items[i].key.aside == STEADY && walk->totals.items[i].key.category != PATH_UNRECORDED;
    for (Index i = 0; i < walk->totals.count; i++) {
        PathTotal *total = &walk->totals.items[i];
        total->key.aside = has_steady ? total->key.aside : STEADY;
        if (total->key.aside != STEADY)
            continue;
        Index key[] = {total->key.category, total->key.name.string, total->key.name.length},
              index = intern(&keys, KEY(key));
        if (index >= shares.count)
            PUSH(shares, (PathShare){total->key.category, total->key.name, 0, 0});
        shares.items[index].all += (double)total->duration_ns;
        shares.items[index].brief += (double)total->brief_ns;
    }
    interner_free(&keys);
    return shares;
}

static void stop_walking(Walk *walk) {
    for (int i = 0; i < NAMER_COUNT; i++)
        stretches_free(&walk->namers[i]);
    FREE_ALL(walk->steps.items, walk->causes.items, walk->is_collective, walk->is_queued_before, walk->first_named,
             walk->next_named, walk->has_steps);
    interner_free(&walk->keys);
}

/* `savings` may be NULL. */
static Rows walk_path(Layer *layer, PathStretches *stretches, Rows *savings) {
    Walk walk = {.layer = layer, .stretches = stretches, .first_ns = INT64_MAX, .now_ns = INT64_MIN};
    Position position = find_ends(&walk);
    if (walk.now_ns <= walk.first_ns)
        return (Rows){0};
    prepare(&walk);
    Period steady = steady_period(&walk.times, walk.first_ns, walk.now_ns);
    while (walk.now_ns > walk.first_ns)
        position =
            position.launch != NO_INDEX ? leave_launch(&walk, position.launch) : leave_piece(&walk, position.track);
    stop_walking(&walk);
    PathShares shares = find_steady_shares(&walk);
    if (savings)
        *savings = find_savings(layer, &walk.graph, &walk.times, steady, &walk.names, &shares);
    free(shares.items);
    graph_free(&walk.graph);
    step_times_free(&walk.times);
    path_names_free(&walk.names);
    return ROWS(walk.totals, path_row);
}

void derive_critical_path(Layer *layer, Rows *rows) {
    rows[0] = walk_path(layer, NULL, &rows[1]);
}

PathStretches find_path_stretches(Layer *layer) {
    PathStretches stretches = {0};
    free(walk_path(layer, &stretches, NULL).items);
    return stretches;
}
