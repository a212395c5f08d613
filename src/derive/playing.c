#include "derive/playing.h"

/* Adds up a thread's own time, going forwards. */
typedef struct {
    const Timetable *table;
    const Pace *pace;
    Index edge, last_edge, innermost;
    int64_t now_ns;
    int64_t by_category[PATH_CATEGORY_COUNT];
} Stopwatch;

static int64_t sum(int64_t a, int64_t b) {
    add_to(&a, b);
    return a;
}

static Stopwatch stopwatch_at(const Timetable *table, const Pace *pace, Index track, int64_t time_ns) {
    const Stretches *spans = &table->spans;
    Index edge = first_edge_from(spans, track, time_ns);
    return (Stopwatch){table,
                       pace,
                       edge,
                       spans->first_edge[track + 1],
                       edge > spans->first_edge[track] ? spans->edges.items[edge - 1].innermost : NO_INDEX,
                       time_ns,
                       {0}};
}

static int64_t run_until(Stopwatch *watch, int64_t time_ns) {
    const Timetable *table = watch->table;
    int64_t total_ns = 0;
    while (watch->now_ns < time_ns) {
        const Edge *next = watch->edge < watch->last_edge ? &table->spans.edges.items[watch->edge] : NULL;
        int64_t next_ns = next ? edge_time(table->layer, *next) : INT64_MAX, until_ns = smaller(next_ns, time_ns);
        bool is_between = watch->innermost == NO_INDEX;
        int64_t length_ns = at_pace(larger(0, time_between(watch->now_ns, until_ns)),
                                    is_between ? watch->pace->between : watch->pace->intervals[watch->innermost]);
        add_to(&total_ns, length_ns);
        add_to(&watch->by_category[is_between ? PATH_HOST : table->categories[watch->innermost]], length_ns);
        watch->now_ns = larger(watch->now_ns, until_ns);
        if (next && next_ns <= time_ns) {
            watch->innermost = next->innermost;
            watch->edge++;
        }
    }
    return total_ns;
}

static bool is_threads_first(const Timetable *table, Index moment) {
    return !moment || table->moments.items[moment - 1].track != table->moments.items[moment].track;
}

/* A thread begins when the capture does, or with an earlier call. */
static int64_t thread_start(const Timetable *table, Index first_moment) {
    return smaller(table->first_ns, table->moments.items[first_moment].time_ns);
}

int64_t *measure_own_time(const Timetable *table, const Pace *pace) {
    int64_t *own_ns = allocate(table->moments.count, sizeof *own_ns);
    Stopwatch watch = {0};
    for (Index i = 0; i < table->moments.count; i++) {
        bool is_first = is_threads_first(table, i);
        if (is_first)
            watch = stopwatch_at(table, pace, table->moments.items[i].track, thread_start(table, i));
        own_ns[i] = sum(is_first ? 0 : own_ns[i - 1], run_until(&watch, table->moments.items[i].time_ns));
    }
    return own_ns;
}

int64_t played_time(const Playing *playing, Origin origin) {
    if (origin.launch == NO_INDEX)
        return playing->moments_ns[origin.moment];
    return sum(playing->starts_ns[origin.launch], at_pace(origin.into_ns, playing->pace->launches[origin.launch]));
}

/* What follows a wait inside its call is counted later, so this may lie before the call. */
static void play_moment(Playing *playing, Index moment) {
    const Timetable *table = playing->table;
    const int64_t *own_ns = playing->own_ns;
    int64_t *times_ns = playing->moments_ns;
    if (table->moments.items[moment].ends_wait != NO_INDEX) {
        const Wait *wait = &table->waits.items[table->moments.items[moment].ends_wait];
        int64_t rest_ns = time_between(table->moments.items[moment].time_ns, table->moments.items[wait->left].time_ns);
        times_ns[moment] = times_ns[wait->from];
        if (wait->cost_ns != rest_ns)
            add_to(&times_ns[moment], at_pace(wait->cost_ns, playing->pace->intervals[wait->call]) -
                                          (own_ns[wait->left] - own_ns[moment]));
    } else if (is_threads_first(table, moment)) {
        times_ns[moment] = sum(thread_start(table, moment), own_ns[moment]);
    } else {
        times_ns[moment] = sum(times_ns[moment - 1], own_ns[moment] - own_ns[moment - 1]);
    }
}

static void play_wait(Playing *playing, Index index) {
    const Wait *wait = &playing->table->waits.items[index];
    if (wait->origin.launch != NO_INDEX && !playing->has_gpu)
        return;
    int64_t *time_ns = &playing->moments_ns[wait->until], cause_ns = played_time(playing, wait->origin);
    float factor = wait->kind == BY_SYNC ? playing->pace->syncs[wait->call] : 1;
    if (cause_ns <= *time_ns || factor == 0)
        return;
    add_to(time_ns, at_pace(time_between(*time_ns, cause_ns), factor));
    playing->last_wait[wait->until] = index;
}

/* One with no cause stays where it was. */
static void play_launch(Playing *playing, Index launch) {
    const Timetable *table = playing->table;
    playing->starts_ns[launch] = table->layer->launches.items[launch].span.start_ns;
    for (Index arc = table->first_arc[launch]; arc < table->first_arc[launch + 1]; arc++) {
        int64_t time_ns = sum(played_time(playing, table->arcs.items[arc].origin), table->arcs.items[arc].lag_ns);
        if (playing->last_arc[launch] == NO_INDEX || time_ns > playing->starts_ns[launch]) {
            playing->starts_ns[launch] = time_ns;
            playing->last_arc[launch] = arc;
        }
    }
}

Playing play(const Timetable *table, const Pace *pace, const int64_t *own_ns, bool has_gpu) {
    Index moments = table->moments.count, waits = table->waits.count, launches = table->layer->launches.count;
    Playing playing = {table,
                       pace,
                       has_gpu,
                       own_ns,
                       allocate(moments, sizeof(int64_t)),
                       allocate(launches, sizeof(int64_t)),
                       allocate_indexes(moments),
                       allocate_indexes(launches)};

    for (Index i = 0; i < moments + waits + launches; i++) {
        Index next = table->order[i];
        if (next < moments)
            play_moment(&playing, next);
        else if (next < moments + waits)
            play_wait(&playing, next - moments);
        else if (has_gpu)
            play_launch(&playing, next - moments - waits);
    }
    return playing;
}

void playing_free(Playing *playing) {
    FREE_ALL(playing->moments_ns, playing->starts_ns, playing->last_wait, playing->last_arc);
}

typedef struct {
    const Playing *playing;
    int64_t now_ns, since_ns, *path_ns;
} Walk;

/* How far the cursor went back. */
static int64_t go_back(Walk *walk, int64_t time_ns) {
    int64_t from_ns = walk->now_ns;
    walk->now_ns = smaller(from_ns, larger(time_ns, walk->since_ns));
    return time_between(walk->now_ns, from_ns);
}

static Origin leave_launch(Walk *walk, Index launch) {
    const Playing *playing = walk->playing;
    const Layer *layer = playing->table->layer;
    add_to(&walk->path_ns[category_of_launch(layer, &layer->launches.items[launch])],
           go_back(walk, playing->starts_ns[launch]));
    if (playing->last_arc[launch] == NO_INDEX)
        return (Origin){0, NO_INDEX, NO_INDEX};
    const Arc *arc = &playing->table->arcs.items[playing->last_arc[launch]];
    add_to(&walk->path_ns[is_unrecorded(playing->table->has_calls, arc->lag_ns) ? PATH_UNRECORDED : PATH_LAUNCH_GAP],
           go_back(walk, played_time(playing, arc->origin)));
    return arc->origin;
}

static Origin leave_moment(Walk *walk, Index moment) {
    const Playing *playing = walk->playing;
    const Timetable *table = playing->table;
    const Moment *own = &table->moments.items[moment];
    if (playing->last_wait[moment] != NO_INDEX)
        return table->waits.items[playing->last_wait[moment]].origin;
    if (own->ends_wait != NO_INDEX)
        return (Origin){0, NO_INDEX, table->waits.items[own->ends_wait].from};
    bool is_first = is_threads_first(table, moment);
    Stopwatch watch =
        stopwatch_at(table, playing->pace, own->track, is_first ? thread_start(table, moment) : own[-1].time_ns);
    double whole_ns = (double)run_until(&watch, own->time_ns);
    double taken_ns = (double)go_back(walk, is_first ? INT64_MIN : playing->moments_ns[moment - 1]);
    for (int i = 0; whole_ns > 0 && i < PATH_CATEGORY_COUNT; i++)
        add_to(&walk->path_ns[i], at_pace(watch.by_category[i], (float)(taken_ns / whole_ns)));
    return (Origin){0, NO_INDEX, is_first ? NO_INDEX : moment - 1};
}

void add_played_path(const Playing *playing, Origin end, int64_t since_ns, int64_t *path_ns) {
    Walk walk = {playing, played_time(playing, end), since_ns, NULL};
    walk.path_ns = path_ns;
    while (walk.now_ns > since_ns && (end.launch != NO_INDEX || end.moment != NO_INDEX))
        end = end.launch != NO_INDEX ? leave_launch(&walk, end.launch) : leave_moment(&walk, end.moment);
}
