/* The critical path: from the last end back to the first start, always to whatever finished last.
 * docs/explaining.md gives the rules. Time is charged only by moving one cursor back, so it always adds up. */
#include "derive/critical_path.h"
#include "base/sort.h"
#include "derive/dependencies.h"
#include "derive/derivations.h"
#include "derive/steps.h"
#include "derive/stretches.h"

const char *const path_category_names[] = {"compute", "communication", "memory", "launch_gap", "host", "input"};

/* The time on the critical path of one step, category and name. */
typedef struct {
    Index step;
    PathCategory category;
    StringId name;
    int64_t duration_ns;
} PathTotal;

/* Where the walk is: at a launch, or else on a thread. */
typedef struct {
    Index launch, track;
} Position;

/* The moment at which a thread left its last op. */
typedef struct {
    int64_t time_ns;
    StringId pid;
    Index track;
} Finish;

typedef struct {
    Layer *layer;
    int64_t first_ns, now_ns;
    Dependencies dependencies;
    Stretches work, annotations, inputs;
    Indexes steps;
    Indexes finishes;         /* Edges of the work, by process and time. */
    Index *loader_of_process; /* By the StringId of a pid: the thread that waits for input. */
    StringId between_ops;
    Interner keys;
    VECTOR(PathTotal) totals;
    PathStretches *stretches; /* Or NULL. */
} Walk;

static const Position nowhere = {NO_INDEX, NO_INDEX};

static Position at_launch(Index launch) {
    return (Position){launch, NO_INDEX};
}

static Position on_thread(Index track) {
    return (Position){NO_INDEX, track};
}

/* Moves the cursor back to `time_ns`, if that is earlier. */
static void charge(Walk *walk, int64_t time_ns, Index step, PathCategory category, StringId name) {
    time_ns = larger(time_ns, walk->first_ns);
    if (time_ns >= walk->now_ns)
        return;
    Index key[] = {step, category, name}, index = intern(&walk->keys, KEY(key));
    if (index == walk->totals.count)
        PUSH(walk->totals, (PathTotal){step, category, name, 0});
    add_to(&walk->totals.items[index].duration_ns, time_between(time_ns, walk->now_ns));
    if (walk->stretches)
        PUSH(*walk->stretches, (PathStretch){time_ns, walk->now_ns, category, name});
    walk->now_ns = time_ns;
}

/* Charges a thread's time to `name`, or if that is 0 to its annotations. Steps and waits for input cut it into parts.
 */
static void charge_thread(Walk *walk, Index track, int64_t time_ns, StringId name) {
    const Span *spans = walk->layer->intervals.items;
    while (walk->now_ns > larger(time_ns, walk->first_ns)) {
        Stretch input = stretch_before(&walk->inputs, track, walk->now_ns), annotation = {INT64_MIN, NO_INDEX};
        if (!name)
            annotation = stretch_before(&walk->annotations, track, walk->now_ns);
        Index step = latest_step(walk->layer, &walk->steps, track, walk->now_ns - 1);
        bool in_step = step != NO_INDEX && span_end(&spans[step]) >= walk->now_ns;
        int64_t step_edge_ns = step == NO_INDEX ? INT64_MIN : in_step ? spans[step].start_ns : span_end(&spans[step]);
        StringId own = name                               ? name
                       : annotation.innermost == NO_INDEX ? walk->between_ops
                                                          : span_name(walk->layer, &spans[annotation.innermost]);
        charge(walk, larger(larger(time_ns, step_edge_ns), larger(input.start_ns, annotation.start_ns)),
               in_step ? step : NO_INDEX, input.innermost == NO_INDEX ? PATH_HOST : PATH_INPUT, own);
    }
}

/* What a launch may have been waiting for, and when that let it go. */
typedef struct {
    int64_t time_ns;
    Position position;
} Cue;

static void consider_launch(const Walk *walk, Index launch, Cue *latest) {
    const Span *span = launch == NO_INDEX ? NULL : &walk->layer->launches.items[launch].span;
    if (span && span->start_ns != NO_NUMBER && span->start_ns < walk->now_ns &&
        smaller(span_end(span), walk->now_ns) > latest->time_ns)
        *latest = (Cue){smaller(span_end(span), walk->now_ns), at_launch(launch)};
}

static Cue find_cue(const Walk *walk, Index index) {
    const Launch *launch = &walk->layer->launches.items[index];
    Cue cue = {INT64_MIN, nowhere};
    Index before = index;
    const Launch *launches = walk->layer->launches.items;
    while (before > 0 && launches[before - 1].span.track == launch->span.track &&
           launches[before - 1].span.start_ns >= walk->now_ns)
        before--;
    if (before > 0 && launches[before - 1].span.track == launch->span.track)
        consider_launch(walk, before - 1, &cue);
    if (launch_caller(launch) != NO_INDEX) {
        const Span *call = &walk->layer->intervals.items[launch_caller(launch)];
        int64_t called_ns = span_end(call) <= walk->now_ns ? span_end(call) : smaller(call->start_ns, walk->now_ns);
        if (called_ns > cue.time_ns)
            cue = (Cue){called_ns, on_thread(call->track)};
    }
    const Await *recorded = await_of(&walk->dependencies.launches, index);
    if (recorded)
        consider_launch(walk, recorded->launch, &cue);
    else if (cue.time_ns <= walk->now_ns - NOTABLE_WAIT_NS)
        consider_launch(walk, last_launch_to_end(&walk->dependencies, walk->now_ns), &cue);
    return cue;
}

static Position leave_launch(Walk *walk, Index index) {
    const Launch *launch = &walk->layer->launches.items[index];
    Role role = span_role(walk->layer, &launch->span);
    StringId name = caller_name(walk->layer, launch->op);
    name = name ? name : span_name(walk->layer, &launch->span);
    charge(walk, launch->span.start_ns, launch->step,
           role == ROLE_KERNEL       ? PATH_COMPUTE
           : role == ROLE_COLLECTIVE ? PATH_COMMUNICATION
                                     : PATH_MEMORY,
           name);
    Cue cue = find_cue(walk, index);
    charge(walk, cue.time_ns, launch->step, PATH_LAUNCH_GAP, name);
    return cue.position;
}

/* The launch that ended while this call was blocked on it, or NO_INDEX. */
static Index awaited_by(const Walk *walk, Index call) {
    const Span *span = &walk->layer->intervals.items[call];
    Role role = span_role(walk->layer, span);
    if (!role_is_call(role))
        return NO_INDEX;
    const Await *known = await_of(&walk->dependencies.calls, call);
    Index launch = known               ? known->launch
                   : role == ROLE_WAIT ? last_launch_to_end(&walk->dependencies, walk->now_ns)
                                       : NO_INDEX;
    if (launch == NO_INDEX)
        return NO_INDEX;
    const Span *awaited = &walk->layer->launches.items[launch].span;
    return awaited->start_ns < walk->now_ns && span_end(awaited) > span->start_ns ? launch : NO_INDEX;
}

static Finish finish_at(const Walk *walk, Index place) {
    Edge edge = walk->work.edges.items[place];
    Index track = walk->layer->intervals.items[edge.interval].track;
    return (Finish){edge_time(walk->layer, edge), walk->layer->tracks.items[track].pid, track};
}

static int compare_edge_to_finish(const void *edge, const void *finish, const void *walk) {
    const Finish a = finish_at(walk, *(const Index *)edge), *b = finish;
    return a.pid != b->pid ? ORDER(a.pid, b->pid) : ORDER(a.time_ns, b->time_ns);
}

static int by_process_and_time(const void *a, const void *b, const void *walk) {
    Finish second = finish_at(walk, *(const Index *)b);
    return compare_edge_to_finish(a, &second, walk);
}

/* A thread that waits for input goes on waiting, whatever helper threads do meanwhile. */
static Position leave_gap(Walk *walk, Index track, int64_t own_finish_ns) {
    StringId pid = walk->layer->tracks.items[track].pid;
    Stretch input = stretch_before(&walk->inputs, track, walk->now_ns);
    if (input.innermost != NO_INDEX) {
        charge_thread(walk, track, larger(own_finish_ns, input.start_ns), 0);
        return on_thread(track);
    }
    Index loader = walk->loader_of_process[pid];
    Stretch loading = loader == NO_INDEX ? input : stretch_before(&walk->inputs, loader, walk->now_ns);
    if (loading.innermost != NO_INDEX)
        return on_thread(loader);
    Finish latest = {own_finish_ns, pid, track};
    Index count = COUNT_UP_TO(walk->finishes, (&(Finish){walk->now_ns, pid, 0}), compare_edge_to_finish, walk);
    Finish other = count ? finish_at(walk, walk->finishes.items[count - 1]) : latest;
    if (other.pid == pid && other.time_ns > latest.time_ns)
        latest = other;
    if (loader != NO_INDEX && loading.start_ns > latest.time_ns)
        latest = (Finish){loading.start_ns, pid, loader};
    charge_thread(walk, track, latest.time_ns, 0);
    return on_thread(latest.track);
}

static Position leave_stretch(Walk *walk, Index track) {
    Stretch stretch = stretch_before(&walk->work, track, walk->now_ns);
    if (stretch.innermost == NO_INDEX)
        return leave_gap(walk, track, stretch.start_ns);
    Index awaited = awaited_by(walk, stretch.innermost);
    int64_t until_ns = awaited == NO_INDEX ? stretch.start_ns : span_end(&walk->layer->launches.items[awaited].span);
    charge_thread(walk, track, until_ns, span_name(walk->layer, &walk->layer->intervals.items[stretch.innermost]));
    return awaited == NO_INDEX ? on_thread(track) : at_launch(awaited);
}

static bool is_work(const Layer *layer, const Label *label) {
    return is_op_or_call_label(layer, label) && !role_is_annotation(label->role);
}

/* A step's name would say nothing of where in the step the time went. */
static bool is_named_stretch(const Layer *layer, const Label *label) {
    (void)layer;
    return role_is_annotation(label->role) && label->role != ROLE_STEP;
}

static bool is_input(const Layer *layer, const Label *label) {
    (void)layer;
    return label->role == ROLE_INPUT;
}

/* Calls outside any op do not count: watchdog threads poll all the time, and nothing waits for them. */
static void index_threads(Walk *walk) {
    const Layer *layer = walk->layer;
    walk->loader_of_process = allocate_indexes(interner_count(&layer->strings) + 1);
    for (Index i = 0; i < walk->inputs.edges.count; i++) {
        Index track = layer->intervals.items[walk->inputs.edges.items[i].interval].track;
        Index *loader = &walk->loader_of_process[layer->tracks.items[track].pid];
        *loader = *loader == NO_INDEX ? track : *loader;
    }
    for (Index i = 0; i < walk->work.edges.count; i++) {
        Edge edge = walk->work.edges.items[i];
        const Span *span = &layer->intervals.items[edge.interval];
        bool ends_op = role_is_op(span_role(layer, span)) || layer->nesting.items[edge.interval].parent_op != NO_INDEX;
        if (edge.innermost == NO_INDEX && ends_op)
            PUSH(walk->finishes, i);
    }
    SORT(walk->finishes, by_process_and_time, walk);
}

static Position find_ends(Walk *walk) {
    const Layer *layer = walk->layer;
    Position last = nowhere;
    for (Index i = 0; i < layer->intervals.count + layer->launches.count; i++) {
        bool is_launch = i >= layer->intervals.count;
        const Span *span =
            is_launch ? &layer->launches.items[i - layer->intervals.count].span : &layer->intervals.items[i];
        if (is_launch ? span->start_ns == NO_NUMBER : !role_is_op(span_role(layer, span)))
            continue;
        walk->first_ns = smaller(walk->first_ns, span->start_ns);
        if (span_end(span) >= walk->now_ns)
            last = is_launch ? at_launch(i - layer->intervals.count) : on_thread(span->track);
        walk->now_ns = larger(walk->now_ns, span_end(span));
    }
    return last;
}

static void path_row(RowSource *w, Index i, Row *row) {
    const PathTotal *total = row_item(w, i);
    put(row, "step", step_cell(w, total->step));
    put(row, "category", cell_string(path_category_names[total->category]));
    put(row, "name", string_cell(w, total->name));
    put(row, "duration_ns", cell_integer(total->duration_ns));
}

static Rows walk_path(Layer *layer, PathStretches *stretches) {
    Walk walk = {.layer = layer, .stretches = stretches, .first_ns = INT64_MAX, .now_ns = INT64_MIN};
    Position position = find_ends(&walk);
    if (walk.now_ns <= walk.first_ns)
        return (Rows){0};
    walk.between_ops = layer_string(layer, TEXT(BETWEEN_OPS));
    walk.steps = list_steps(layer);
    dependencies_find(layer, &walk.dependencies);
    stretches_cut(layer, is_work, &walk.work);
    stretches_cut(layer, is_named_stretch, &walk.annotations);
    stretches_cut(layer, is_input, &walk.inputs);
    index_threads(&walk);
    while (walk.now_ns > walk.first_ns)
        position =
            position.launch != NO_INDEX ? leave_launch(&walk, position.launch) : leave_stretch(&walk, position.track);
    dependencies_free(&walk.dependencies);
    stretches_free(&walk.work);
    stretches_free(&walk.annotations);
    stretches_free(&walk.inputs);
    free(walk.steps.items);
    free(walk.finishes.items);
    free(walk.loader_of_process);
    interner_free(&walk.keys);
    return ROWS(walk.totals, path_row);
}

void derive_critical_path(Layer *layer, Rows *rows) {
    rows[0] = walk_path(layer, NULL);
}

PathStretches find_path_stretches(Layer *layer) {
    PathStretches stretches = {0};
    free(walk_path(layer, &stretches).items);
    return stretches;
}
