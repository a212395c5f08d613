#include "analysis/pictures/timeline.h"

#include "analysis/contents.h"
#include "base/sort.h"
#include "derive/critical_path.h"
#include "derive/step_times.h"
#include "session/loader.h"
#include "session/sql/sql_source.h"

typedef struct {
    Timeline *timeline;
    Layer *layer;
    RowSource source;
    Index *name_of_string;  /* By the layer's StringId. */
    Interner steps;         /* By number. */
    VECTOR(Period) reaches; /* By those: where the step's part of the critical path lies. */
} Filling;

static bool lane_is(const Timeline *timeline, Index lane, Index column, const char *text) {
    return text_is(table_cell(&timeline->rows, lane, column).text, text);
}

static Lane *lane_of_track(Timeline *timeline, int64_t track_id, bool of_samples) {
    for (Index i = 0; i < table_row_count(&timeline->rows); i++) {
        Cell source = table_cell(&timeline->rows, i, LANE_SOURCE);
        if (source.type == CELL_INTEGER && source.integer == track_id && !lane_is(timeline, i, LANE_KIND, "device") &&
            lane_is(timeline, i, LANE_MEASURE, "samples") == of_samples)
            return &timeline->lanes[i];
    }
    return NULL;
}

static void add_span(Filling *filling, Lane *lane, const Span *span) {
    StringId name = span_name(filling->layer, span);
    if (!lane || span->start_ns == NO_NUMBER)
        return;
    if (filling->name_of_string[name] == NO_INDEX)
        filling->name_of_string[name] = intern(&filling->timeline->names, layer_text(filling->layer, name));
    PUSH(lane->events, (LaneEvent){span->start_ns, span->duration_ns, filling->name_of_string[name], 0});
}

static void fill_tracks(Filling *filling) {
    const Layer *layer = filling->layer;
    Lane **lanes = allocate(layer->tracks.count, sizeof(Lane *));
    for (Index i = 0; i < layer->tracks.count; i++)
        lanes[i] = lane_of_track(filling->timeline, record_id(&filling->source, RECORD_TRACK, i).integer, false);
    for (Index i = 0; i < layer->intervals.count; i++)
        add_span(filling, lanes[layer->intervals.items[i].track], &layer->intervals.items[i]);
    for (Index i = 0; i < layer->launches.count; i++)
        add_span(filling, lanes[layer->launches.items[i].span.track], &layer->launches.items[i].span);
    free(lanes);
}

static void fill_device(Filling *filling, Lane *lane, Cell device) {
    Layer *layer = filling->layer;
    StringId id = device.type == CELL_INTEGER ? layer_number(layer, device.integer)
                  : device.type == CELL_TEXT  ? layer_string(layer, device.text)
                                              : 0;
    for (Index i = 0; i < layer->launches.count; i++)
        if (launch_shape(layer, &layer->launches.items[i]).device == id)
            add_span(filling, lane, &layer->launches.items[i].span);
}

static void reach_step(Filling *filling, const PathStretch *stretch) {
    Index index = intern(&filling->steps, KEY(stretch->step));
    if (index >= filling->reaches.count)
        PUSH(filling->reaches, (Period){stretch->start_ns, 0});
    filling->reaches.items[index].to_ns = stretch->end_ns;
}

static bool list_steps_on_path(const Filling *filling, Session *session, int64_t layer_id, Error *error) {
    Table *steps = &filling->timeline->steps;
    table_add_columns(steps, "start length label");
    Query step = query_file(session, "schema/timeline/steps.sql", CELLS(cell_integer(layer_id)));
    while (query_next(&step)) {
        int64_t number = query_integer(&step, 0);
        Index index = interner_find(&filling->steps, KEY(number));
        if (index >= filling->reaches.count)
            continue;
        const Period *reach = &filling->reaches.items[index];
        table_add(steps, cell_integer(reach->from_ns));
        table_add(steps, cell_integer(time_between(reach->from_ns, reach->to_ns)));
        table_add(steps, cell_text(query_text(&step, 1)));
    }
    return query_finish(&step, error);
}

/* Its names start with their categories, which colour them. */
static void fill_path(Filling *filling, Lane *lane) {
    Layer *layer = filling->layer;
    Buffer name = {0};
    PathStretches stretches = find_path_stretches(layer);
    for (Index i = stretches.count; i-- > 0; name.length = 0) {
        const PathStretch *stretch = &stretches.items[i];
        reach_step(filling, stretch);
        buffer_add_string(&name, path_category_names[stretch->category]);
        buffer_add_string(&name, ": ");
        buffer_add(&name, layer_text(layer, stretch->name));
        LaneEvent event = {stretch->start_ns, time_between(stretch->start_ns, stretch->end_ns),
                           intern(&filling->timeline->names, buffer_text(&name)), 0};
        if (lane->events.count && LAST(lane->events).name == event.name)
            add_to(&LAST(lane->events).length, event.length);
        else
            PUSH(lane->events, event);
    }
    buffer_free(&name);
    free(stretches.items);
}

static bool add_spans(Timeline *timeline, Session *session, int64_t layer_id, Error *error) {
    Filling filling = {.timeline = timeline, .layer = layer_new()};
    bool ok = load_layer(session, layer_id, PART_SPANS, filling.layer, &filling.source, error);
    filling.name_of_string = allocate_indexes(string_id_count(filling.layer));
    if (ok)
        fill_tracks(&filling);
    for (Index i = 0; ok && i < table_row_count(&timeline->rows); i++)
        if (lane_is(timeline, i, LANE_KIND, "device"))
            fill_device(&filling, &timeline->lanes[i], table_cell(&timeline->rows, i, LANE_SOURCE));
        else if (lane_is(timeline, i, LANE_KIND, "path"))
            fill_path(&filling, &timeline->lanes[i]);
    ok = ok && list_steps_on_path(&filling, session, layer_id, error);
    interner_free(&filling.steps);
    free(filling.reaches.items);
    free(filling.name_of_string);
    row_source_free(&filling.source);
    layer_free(filling.layer);
    return ok;
}

static bool add_other_events(Timeline *timeline, Session *session, int64_t layer_id, Error *error) {
    enum { TRACK, MEASURE, START, LENGTH, COUNT, NAME };
    Query row = query_file(session, "schema/timeline/other_events.sql",
                           CELLS(cell_integer(layer_id), cell_integer(timeline->in_ticks)));
    while (query_next(&row)) {
        bool is_sample = text_is(query_text(&row, MEASURE), "samples");
        Lane *lane = lane_of_track(timeline, query_integer(&row, TRACK), is_sample);
        if (lane && query_integer(&row, START) != NO_NUMBER)
            PUSH(lane->events, (LaneEvent){query_integer(&row, START), query_integer(&row, LENGTH),
                                           intern(&timeline->names, query_text(&row, NAME)),
                                           is_sample ? (int32_t)smaller(query_integer(&row, COUNT), INT32_MAX) : 0});
    }
    return query_finish(&row, error);
}

static int by_start(const void *first, const void *second, const void *unused) {
    (void)unused;
    const LaneEvent *a = first, *b = second;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(b->length, a->length);
}

static double position_of(const Timeline *timeline, int64_t time) {
    return ((double)time_between(timeline->start, time)) * (double)TIMELINE_SLICES /
           (double)time_between(timeline->start, timeline->end);
}

static void slice_span(const Timeline *timeline, Lane *lane, int64_t start, int64_t end, Index name) {
    double from = position_of(timeline, start), to = fmin(position_of(timeline, end), TIMELINE_SLICES);
    double slice_length = (double)time_between(timeline->start, timeline->end) / (double)TIMELINE_SLICES;
    for (int i = (int)from; i < to; i++) {
        Slice *slice = &lane->slices[i];
        double amount = (fmin(to, i + 1) - fmax(from, i)) * slice_length;
        slice->amount += amount;
        if (amount > slice->name_amount)
            *slice = (Slice){slice->amount, name, amount};
    }
}

/* A running vote names a slice after the symbol that has most of its samples, if one has more than half. */
static void slice_sample(const Timeline *timeline, Lane *lane, const LaneEvent *sample) {
    Slice *slice = &lane->slices[(size_t)fmin(position_of(timeline, sample->start), TIMELINE_SLICES - 1)];
    slice->amount += sample->count;
    slice->name_amount += sample->name == slice->name ? sample->count : -(double)sample->count;
    if (slice->name_amount < 0)
        *slice = (Slice){slice->amount, sample->name, -slice->name_amount};
}

static void slice_lane(const Timeline *timeline, Lane *lane) {
    for (int i = 0; i < TIMELINE_SLICES; i++)
        lane->slices[i].name = NO_INDEX;
    int64_t reach = INT64_MIN;
    for (Index i = 0; i < lane->events.count; i++) {
        const LaneEvent *event = &lane->events.items[i];
        int64_t uncovered = cover(&reach, event->start, event->start + event->length);
        if (event->count)
            slice_sample(timeline, lane, event);
        else if (uncovered)
            slice_span(timeline, lane, reach - uncovered, reach, event->name);
    }
}

/* The lanes decide the range: a span that is no work can be several times longer than all the rest. */
static void finish_lanes(Timeline *timeline) {
    timeline->start = INT64_MAX;
    timeline->end = INT64_MIN;
    for (Lane *lane = timeline->lanes; lane < timeline->lanes + table_row_count(&timeline->rows); lane++) {
        SORT(lane->events, by_start, NULL);
        for (Index i = 0; i < lane->events.count; i++) {
            timeline->start = smaller(timeline->start, lane->events.items[i].start);
            timeline->end = larger(timeline->end, lane->events.items[i].start + lane->events.items[i].length);
        }
    }
    for (Index i = 0; i < lane_count(timeline); i++)
        slice_lane(timeline, &timeline->lanes[i]);
}

static bool find_clock(Timeline *timeline, Session *session, int64_t layer_id, Error *error) {
    Query clock = query_file(session, "schema/timeline/clock.sql", CELLS(cell_integer(layer_id)));
    query_next(&clock);
    timeline->origin = query_integer(&clock, 0);
    timeline->in_ticks = query_integer(&clock, 1) == 1;
    timeline->slowest_step = query_integer(&clock, 2);
    return query_finish(&clock, error);
}

static bool load_rows(Session *session, const char *path, Cells parameters, Index limit, Table *rows, Error *error) {
    Query query = query_file(session, path, parameters);
    query_fill(&query, rows, limit);
    return query_finish(&query, error);
}

bool timeline_build(Session *session, int64_t layer_id, Timeline *timeline, Error *error) {
    *timeline = (Timeline){.lanes = allocate(TIMELINE_LANES, sizeof(Lane))};
    Cells parameters = CELLS(cell_integer(layer_id));
    bool is_summary;
    if (!layer_has(session, layer_id, "summary", &is_summary, error) || !find_clock(timeline, session, layer_id, error))
        return false;
    if (is_summary || timeline->origin == NO_NUMBER)
        return true;
    bool ok = load_rows(session, "schema/timeline/lanes.sql", parameters, TIMELINE_LANES, &timeline->rows, error) &&
              load_rows(session, "schema/timeline/moments.sql", parameters, timeline->in_ticks ? 0 : NO_INDEX,
                        &timeline->moments, error) &&
              add_spans(timeline, session, layer_id, error) && add_other_events(timeline, session, layer_id, error);
    finish_lanes(timeline);
    return ok;
}

void timeline_free(Timeline *timeline) {
    for (Index i = 0; timeline->lanes && i < TIMELINE_LANES; i++)
        free(timeline->lanes[i].events.items);
    free(timeline->lanes);
    table_free(&timeline->rows);
    table_free(&timeline->moments);
    table_free(&timeline->steps);
    interner_free(&timeline->names);
}
