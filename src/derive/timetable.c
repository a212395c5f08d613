#include "derive/timetable.h"

#include "base/sort.h"
#include "derive/critical_path.h"
#include "derive/median.h"
#include "derive/steps.h"

/* A wait, before its moments have their numbers. */
typedef struct {
    Cause cause;
    int64_t from_ns, until_ns, left_ns, cost_ns;
    Index track, call;
} Piece;

typedef VECTOR(Moment) Moments;
typedef VECTOR(int64_t) Lengths;

typedef struct {
    Timetable *table;
    Graph *graph;
    Moments bounds; /* Of steps, and of each thread's ops. */
    VECTOR(Piece) pieces;
    Causes causes; /* Of the launches, one for each arc. */
} Builder;

static int by_track_and_time(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Moment *a = first, *b = second;
    return a->track != b->track ? ORDER(a->track, b->track) : ORDER(a->time_ns, b->time_ns);
}

Index moment_at(const Timetable *table, Index track, int64_t time_ns) {
    return COUNT_UP_TO(table->moments, (&(Moment){time_ns, track, NO_INDEX}), by_track_and_time, NULL) - 1;
}

static void add_moment(Timetable *table, Index track, int64_t time_ns) {
    if (track != NO_INDEX)
        PUSH(table->moments, (Moment){time_ns, track, NO_INDEX});
}

static int64_t usual_length(Lengths *lengths) {
    int64_t usual = lengths->count ? find_middle(lengths->items, lengths->count).lower : 0;
    free(lengths->items);
    return usual;
}

/* Leaves in `bounds` the end of each thread's last op. */
static void find_extent(Builder *builder) {
    Timetable *table = builder->table;
    const Layer *layer = table->layer;
    for (Index i = 0; i < layer_span_count(layer); i++) {
        bool is_launch = i >= layer->intervals.count;
        const Span *span = layer_span(layer, i);
        if (!is_op_or_timed_launch(layer, i))
            continue;
        table->first_ns = smaller(table->first_ns, span->start_ns);
        table->last_ns = larger(table->last_ns, span_end(span));
        if (is_launch || (!span->duration_ns && layer->tracks.items[span->track].kind != TRACK_THREAD))
            continue;
        if (!builder->bounds.count || LAST(builder->bounds).track != span->track)
            PUSH(builder->bounds, (Moment){INT64_MIN, span->track, NO_INDEX});
        LAST(builder->bounds).time_ns = larger(LAST(builder->bounds).time_ns, span_end(span));
    }
}

static void add_piece(Builder *builder, Index track, Stretch stretch, int64_t end_ns) {
    Cause cause;
    if (end_ns <= larger(stretch.start_ns, builder->table->first_ns) ||
        !find_piece_cause(builder->graph, track, stretch, end_ns, &cause))
        return;
    int64_t from_ns = larger(stretch.start_ns, builder->table->first_ns);
    Piece piece = {cause, from_ns, larger(from_ns, cause.time_ns), end_ns, 0, track, stretch.innermost};
    if (cause.launch == NO_INDEX || builder->table->layer->launches.items[cause.launch].span.start_ns < piece.until_ns)
        PUSH(builder->pieces, piece);
}

static void find_waiting_pieces(Builder *builder) {
    const Stretches *work = &builder->graph->work;
    const Layer *layer = work->layer;
    const Moment *bound = builder->bounds.items, *no_more = bound ? bound + builder->bounds.count : NULL;
    for (Index track = 0; track < layer->tracks.count; track++) {
        Stretch stretch = {INT64_MIN, NO_INDEX};
        for (Index edge = work->first_edge[track];;) {
            bool has_edge = edge < work->first_edge[track + 1], has_bound = bound != no_more && bound->track == track;
            if (!has_edge && !has_bound)
                break;
            int64_t edge_ns = has_edge ? edge_time(layer, work->edges.items[edge]) : INT64_MAX;
            bool is_bound = has_bound && bound->time_ns < edge_ns;
            int64_t end_ns = is_bound ? (bound++)->time_ns : edge_ns;
            add_piece(builder, track, stretch, end_ns);
            stretch = (Stretch){end_ns, is_bound ? stretch.innermost : work->edges.items[edge++].innermost};
        }
    }
}

/* A copy's cost goes with its size, so each keeps its own. */
static void find_costs(Builder *builder) {
    const Layer *layer = builder->table->layer;
    const Span *spans = layer->intervals.items;
    Lengths *lengths = allocate(layer->labels.count, sizeof *lengths);
    int64_t *usual = allocate(layer->labels.count, sizeof *usual);
    bool *has_blocked = allocate(layer->labels.count, sizeof *has_blocked);
    for (Index i = 0; i < builder->pieces.count; i++) {
        const Piece *piece = &builder->pieces.items[i];
        if (piece->cause.kind == BY_QUEUE)
            has_blocked[spans[piece->call].label] = true;
        else if (piece->call != NO_INDEX && span_role(layer, &spans[piece->call]) == ROLE_WAIT)
            PUSH(lengths[spans[piece->call].label], time_between(piece->until_ns, piece->left_ns));
    }
    for (Index i = 0; i < layer->intervals.count; i++)
        if (has_blocked[spans[i].label] && !await_of(&builder->graph->dependencies.calls, i))
            PUSH(lengths[spans[i].label], spans[i].duration_ns);
    for (Index i = 0; i < layer->labels.count; i++)
        usual[i] = usual_length(&lengths[i]);
    for (Index i = 0; i < builder->pieces.count; i++) {
        Piece *piece = &builder->pieces.items[i];
        bool is_usual = piece->call != NO_INDEX &&
                        (piece->cause.kind == BY_QUEUE || span_role(layer, &spans[piece->call]) == ROLE_WAIT);
        piece->cost_ns = is_usual
                             ? smaller(usual[spans[piece->call].label], time_between(piece->from_ns, piece->left_ns))
                             : time_between(piece->until_ns, piece->left_ns);
        if (piece->from_ns == piece->until_ns)
            piece->from_ns = piece->until_ns = piece->left_ns - piece->cost_ns;
    }
    free(lengths);
    free(usual);
    free(has_blocked);
}

/* The cause that came last keeps its whole lag, and any other at most the usual one. */
static void find_arcs(Builder *builder) {
    Timetable *table = builder->table;
    const Layer *layer = table->layer;
    Causes causes = {0};
    Lengths lags[CAUSE_KIND_COUNT] = {{0}};
    Indexes others = {0};
    table->first_arc = allocate(layer->launches.count + 1, sizeof(Index));
    for (Index i = 0; i < layer->launches.count; table->first_arc[++i] = table->arcs.count) {
        int64_t start_ns = layer->launches.items[i].span.start_ns;
        if (start_ns == NO_NUMBER)
            continue;
        find_launch_causes(builder->graph, i, start_ns, &causes);
        const Cause *latest = latest_cause(&causes);
        for (Index at = 0; at < causes.count; at++) {
            const Cause *cause = &causes.items[at];
            int64_t lag_ns = time_between(cause->time_ns, start_ns);
            if (cause != latest)
                PUSH(others, table->arcs.count);
            else if (lag_ns < NOTABLE_WAIT_NS)
                PUSH(lags[cause->kind], lag_ns);
            PUSH(table->arcs, (Arc){.lag_ns = lag_ns});
            PUSH(builder->causes, *cause);
        }
    }
    int64_t usual[CAUSE_KIND_COUNT];
    for (int kind = 0; kind < CAUSE_KIND_COUNT; kind++)
        usual[kind] = usual_length(&lags[kind]);
    for (Index i = 0; i < others.count; i++) {
        Arc *arc = &table->arcs.items[others.items[i]];
        arc->lag_ns = smaller(arc->lag_ns, usual[builder->causes.items[others.items[i]].kind]);
    }
    free(others.items);
    free(causes.items);
}

static void list_moments(Builder *builder) {
    Timetable *table = builder->table;
    for (Index i = 0; i < builder->causes.count; i++)
        add_moment(table, builder->causes.items[i].track, builder->causes.items[i].time_ns);
    for (Index i = 0; i < builder->bounds.count; i++)
        PUSH(table->moments, builder->bounds.items[i]);
    for (Index i = 0; i < builder->pieces.count; i++) {
        const Piece *piece = &builder->pieces.items[i];
        add_moment(table, piece->track, piece->from_ns);
        add_moment(table, piece->track, piece->until_ns);
        add_moment(table, piece->track, piece->left_ns);
        add_moment(table, piece->cause.track, piece->cause.time_ns);
    }
    SORT(table->moments, by_track_and_time, NULL);
    Index kept = 0;
    for (Index i = 0; i < table->moments.count; i++)
        if (!kept || by_track_and_time(&table->moments.items[kept - 1], &table->moments.items[i], NULL))
            table->moments.items[kept++] = table->moments.items[i];
    table->moments.count = kept;
}

static Origin origin_of(const Timetable *table, const Cause *cause) {
    if (cause->launch == NO_INDEX)
        return (Origin){0, NO_INDEX, moment_at(table, cause->track, cause->time_ns)};
    return (Origin){cause->time_ns - table->layer->launches.items[cause->launch].span.start_ns, cause->launch,
                    NO_INDEX};
}

static void add_waits(Builder *builder, bool for_launches) {
    Timetable *table = builder->table;
    for (Index i = 0; i < builder->pieces.count; i++) {
        const Piece *piece = &builder->pieces.items[i];
        if ((piece->cause.launch != NO_INDEX) != for_launches)
            continue;
        Wait wait = {origin_of(table, &piece->cause),
                     moment_at(table, piece->track, piece->from_ns),
                     moment_at(table, piece->track, piece->until_ns),
                     moment_at(table, piece->track, piece->left_ns),
                     piece->cause.waiter,
                     piece->cost_ns,
                     piece->cause.kind};
        if (wait.from != wait.until)
            table->moments.items[wait.until].ends_wait = table->waits.count;
        PUSH(table->waits, wait);
    }
}

/* Where times are equal, the numbering puts causes first. */
static void put_in_order(Timetable *table) {
    Lengths times = {0};
    for (Index i = 0; i < table->moments.count; i++)
        PUSH(times, table->moments.items[i].time_ns);
    for (Index i = 0; i < table->waits.count; i++)
        PUSH(times, table->moments.items[table->waits.items[i].until].time_ns);
    for (Index i = 0; i < table->layer->launches.count; i++)
        PUSH(times, table->layer->launches.items[i].span.start_ns);
    table->order = SORTED_ORDER(times, integers_ascending, NULL);
    free(times.items);
}

static uint8_t *categorise_intervals(const Layer *layer) {
    uint8_t *categories = allocate(layer->intervals.count, sizeof *categories);
    bool *is_collective = test_labels(layer, is_host_collective_label);
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        Index parent = layer->nesting.items[i].parent;
        categories[i] = is_collective[span->label]             ? PATH_COMMUNICATION
                        : span_role(layer, span) == ROLE_INPUT ? PATH_INPUT
                        : parent < i                           ? categories[parent]
                                                               : PATH_HOST;
    }
    free(is_collective);
    return categories;
}

static Index *place_launches(const Layer *layer, const StepTimes *steps) {
    Index *places = allocate_indexes(layer->launches.count);
    for (Index i = 0; i < layer->launches.count; i++)
        if (layer->launches.items[i].step != NO_INDEX && layer->launches.items[i].span.start_ns != NO_NUMBER)
            places[i] = steps->of_step[step_place(layer, layer->launches.items[i].step)];
    return places;
}

bool timetable_build(Graph *graph, Timetable *table) {
    const Layer *layer = graph->layer;
    *table = (Timetable){.layer = layer, .first_ns = INT64_MAX, .last_ns = INT64_MIN, .has_calls = graph->has_calls};
    Builder builder = {.table = table, .graph = graph};
    find_extent(&builder);
    if (table->last_ns <= table->first_ns) {
        free(builder.bounds.items);
        return false;
    }
    Moments ends = {0};
    for (Index i = 0; i < builder.bounds.count; i++)
        PUSH(ends, builder.bounds.items[i]);
    for (Index i = 0; i < layer->steps.count; i++) {
        const Span *step = &layer->intervals.items[layer->steps.items[i].interval];
        PUSH(builder.bounds, (Moment){step->start_ns, step->track, NO_INDEX});
        PUSH(builder.bounds, (Moment){span_end(step), step->track, NO_INDEX});
    }
    SORT(builder.bounds, by_track_and_time, NULL);
    find_waiting_pieces(&builder);
    find_costs(&builder);
    find_arcs(&builder);
    list_moments(&builder);
    for (Index i = 0; i < builder.causes.count; i++)
        table->arcs.items[i].origin = origin_of(table, &builder.causes.items[i]);
    for (Index i = 0; i < ends.count; i++)
        PUSH(table->last_moments, moment_at(table, ends.items[i].track, ends.items[i].time_ns));
    add_waits(&builder, true);
    add_waits(&builder, false);
    FREE_ALL(ends.items, builder.bounds.items, builder.pieces.items, builder.causes.items);
    put_in_order(table);
    table->steps = find_step_times(layer);
    table->step_of_launch = place_launches(layer, &table->steps);
    table->categories = categorise_intervals(layer);
    stretches_cut(layer, is_any_label, &table->spans);
    return true;
}

void timetable_free(Timetable *table) {
    FREE_ALL(table->moments.items, table->waits.items, table->arcs.items, table->first_arc, table->order,
             table->last_moments.items, table->categories, table->step_of_launch);
    step_times_free(&table->steps);
    stretches_free(&table->spans);
}
