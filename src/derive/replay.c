#include "derive/replay.h"

#include <math.h>

#include "derive/playing.h"

static float *ones(Index count) {
    float *factors = allocate(count, sizeof *factors);
    for (Index i = 0; i < count; i++)
        factors[i] = 1;
    return factors;
}

Pace recorded_pace(const Layer *layer) {
    return (Pace){ones(layer->intervals.count), ones(layer->intervals.count), ones(layer->launches.count), 1};
}

void pace_free(Pace *pace) {
    free(pace->intervals);
    free(pace->syncs);
    free(pace->launches);
}

/* A length that a step or the capture cannot be under, and what fills it. */
typedef struct {
    double ns;
    int64_t path_ns[PATH_CATEGORY_COUNT];
} Limit;

static void keep_later(const Playing *playing, Origin *latest, Origin other) {
    if ((latest->launch == NO_INDEX && latest->moment == NO_INDEX) ||
        played_time(playing, other) > played_time(playing, *latest))
        *latest = other;
}

static Origin end_of_launch(const Layer *layer, Index launch) {
    return (Origin){layer->launches.items[launch].span.duration_ns, launch, NO_INDEX};
}

static Limit measure_capture(const Playing *playing, bool with_path) {
    const Timetable *table = playing->table;
    Origin last = {0, NO_INDEX, NO_INDEX};
    for (Index i = 0; i < table->last_moments.count; i++)
        keep_later(playing, &last, (Origin){0, NO_INDEX, table->last_moments.items[i]});
    for (Index i = 0; i < table->layer->launches.count; i++)
        if (table->layer->launches.items[i].span.start_ns != NO_NUMBER)
            keep_later(playing, &last, end_of_launch(table->layer, i));
    Limit limit = {.ns = (double)larger(0, time_between(table->first_ns, played_time(playing, last)))};
    if (with_path)
        add_played_path(playing, last, table->first_ns, limit.path_ns);
    return limit;
}

static Origin moment_of_step(const Timetable *table, const StepTime *step, int64_t time_ns) {
    return (Origin){0, NO_INDEX, moment_at(table, table->layer->intervals.items[step->interval].track, time_ns)};
}

/* The recorded one, changed by as much as the waits that make it up. */
static int64_t played_hold_up(const Playing *playing, const StepTime *step) {
    const Timetable *table = playing->table;
    const Moment *moments = table->moments.items;
    const Layer *layer = table->layer;
    Index launch = step->first_launch, first = moment_of_step(table, step, step->start_ns).moment;
    int64_t held_ns = step->held_ns, lag_ns = lag_after_call(layer, launch);
    int64_t called_ns = layer->intervals.items[launch_caller(&layer->launches.items[launch])].start_ns;
    for (Index arc = table->first_arc[launch]; lag_ns && arc < table->first_arc[launch + 1]; arc++)
        if (table->arcs.items[arc].origin.launch == NO_INDEX)
            add_to(&held_ns,
                   time_between(played_time(playing, table->arcs.items[arc].origin), playing->starts_ns[launch]) -
                       lag_ns);
    for (Index i = first + 1;
         i < table->moments.count && moments[i].track == moments[first].track && moments[i].time_ns <= called_ns; i++) {
        const Wait *wait = moments[i].ends_wait == NO_INDEX ? NULL : &table->waits.items[moments[i].ends_wait];
        if (wait && wait->kind == BY_SYNC)
            add_to(&held_ns, time_between(playing->moments_ns[wait->from], playing->moments_ns[i]) -
                                 time_between(moments[wait->from].time_ns, moments[i].time_ns));
    }
    return larger(0, held_ns);
}

static Limit measure_steps(const Playing *playing, bool with_path) {
    const Timetable *table = playing->table;
    const StepTime *recorded = table->steps.list.items;
    Index count = table->steps.list.count, counted = 0;
    StepTime *steps = allocate(count, sizeof *steps);
    Origin *done = allocate(count, sizeof *done);
    for (Index i = 0; i < count; i++)
        done[i] = moment_of_step(table, &recorded[i], recorded[i].end_ns);
    for (Index i = 0; playing->has_gpu && i < table->layer->launches.count; i++) {
        Index step = table->step_of_launch[i];
        if (step != NO_INDEX)
            keep_later(playing, &done[step], end_of_launch(table->layer, i));
    }
    Limit limit = {0};
    for (Index i = 0; i < count; i++) {
        StepTime *step = &steps[i];
        *step = recorded[i];
        if (!step->is_first)
            keep_later(playing, &done[i], done[i - 1]);
        step->start_ns = played_time(playing, moment_of_step(table, step, step->start_ns));
        step->end_ns = played_time(playing, moment_of_step(table, step, step->end_ns));
        step->done_ns = played_time(playing, done[i]);
        step->held_ns = playing->has_gpu && step->held_ns ? played_hold_up(playing, &recorded[i]) : 0;
        if (!counts_towards_step_time(&table->steps, i))
            continue;
        counted++;
        limit.ns += (double)larger(0, step_length(step));
        if (with_path)
            add_played_path(playing, done[i], step->is_first ? step->start_ns + step->held_ns : step[-1].done_ns,
                            limit.path_ns);
    }
    limit.ns /= counted;
    free(steps);
    free(done);
    return limit;
}

static Limit measure(Playing playing, bool is_per_step, bool with_path) {
    Limit limit = is_per_step ? measure_steps(&playing, with_path) : measure_capture(&playing, with_path);
    playing_free(&playing);
    return limit;
}

static Limit measure_busiest_stream(const Timetable *table, const Pace *pace, Index counted) {
    const Layer *layer = table->layer;
    Limit busiest = {0}, own = {0};
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        Index step = table->step_of_launch[i];
        own = i && launch[-1].span.track == launch->span.track ? own : (Limit){0};
        if (step == NO_INDEX || !counts_towards_step_time(&table->steps, step))
            continue;
        int64_t length_ns = at_pace(launch->span.duration_ns, pace->launches[i]);
        own.ns += (double)length_ns / counted;
        add_to(&own.path_ns[category_of_launch(layer, launch)], length_ns);
        busiest = own.ns > busiest.ns ? own : busiest;
    }
    return busiest;
}

/* Where the recording itself is under a floor, as when a backlog drains, the floor is lowered to fit it. */
static void raise_to(Limit *limit, Limit floor, double recorded_floor_ns, double before_ns) {
    floor.ns = recorded_floor_ns > before_ns ? before_ns * (floor.ns / recorded_floor_ns) : floor.ns;
    *limit = floor.ns > limit->ns ? floor : *limit;
}

enum { FASTER = 1, SLOWER = 2 };

static unsigned directions_of(const float *factors, Index count) {
    unsigned directions = 0;
    for (Index i = 0; i < count; i++)
        directions |= (factors[i] < 1 ? FASTER : 0U) | (factors[i] > 1 ? SLOWER : 0U);
    return directions;
}

static int64_t whole_ns(double ns) {
    return llround(fmin(ns, (double)TIME_LIMIT_NS));
}

Baseline find_baseline(const Timetable *table) {
    Pace recorded = recorded_pace(table->layer);
    Baseline baseline = {.table = table, .own_ns = measure_own_time(table, &recorded)};
    baseline.ns = mean_step_length(&table->steps, table->steps.list.count, &baseline.steps);
    if (!baseline.steps)
        baseline.ns = (double)time_between(table->first_ns, table->last_ns);
    if (baseline.steps && table->layer->launches.count) {
        baseline.cpu_ns = measure(play(table, &recorded, baseline.own_ns, false), true, false).ns;
        baseline.stream_ns = measure_busiest_stream(table, &recorded, baseline.steps).ns;
    }
    pace_free(&recorded);
    return baseline;
}

void baseline_free(Baseline *baseline) {
    free(baseline->own_ns);
}

Prediction replay(const Baseline *before, const Pace *pace, bool with_path) {
    const Timetable *table = before->table;
    const Layer *layer = table->layer;
    unsigned on_cpu = directions_of(pace->intervals, layer->intervals.count) | directions_of(&pace->between, 1);
    int64_t *changed_ns = on_cpu ? measure_own_time(table, pace) : NULL, *own_ns = on_cpu ? changed_ns : before->own_ns;
    Limit after = measure(play(table, pace, own_ns, true), before->steps, with_path);
    if (before->steps && layer->launches.count) {
        raise_to(&after,
                 on_cpu || with_path ? measure(play(table, pace, own_ns, false), true, with_path)
                                     : (Limit){.ns = before->cpu_ns},
                 before->cpu_ns, before->ns);
        raise_to(&after, measure_busiest_stream(table, pace, before->steps), before->stream_ns, before->ns);
    }
    free(changed_ns);
    /* A step counts from the one before, and a change may move the first of them further than the last. */
    unsigned directions = on_cpu | directions_of(pace->syncs, layer->intervals.count) |
                          directions_of(pace->launches, layer->launches.count);
    after.ns = directions == FASTER   ? fmin(before->ns, after.ns)
               : directions == SLOWER ? fmax(before->ns, after.ns)
                                      : after.ns;
    Prediction prediction = {before->steps > 0, whole_ns(before->ns), whole_ns(after.ns), {0}};
    memcpy(prediction.path_ns, after.path_ns, sizeof after.path_ns);
    return prediction;
}
