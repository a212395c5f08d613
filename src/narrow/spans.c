/* Which intervals, launches and points are kept. What happened on a GPU goes with the call that caused it. */
#include <stdlib.h>

#include "base/sort.h"
#include "derive/steps.h"
#include "layer/arguments.h"
#include "narrow/selection.h"

/* For each track, the GPU's stream that it is, or that it has the annotations of; else NO_INDEX. */
static Index *find_streams(const Layer *layer) {
    Index *streams = allocate_indexes(layer->tracks.count), *by_ids = allocate_indexes(layer->tracks.count);
    Interner ids = {0};
    for (int is_annotation = 0; is_annotation < 2 && layer->launches.count; is_annotation++)
        for (Index i = 0; i < layer->tracks.count; i++) {
            const Track *track = &layer->tracks.items[i];
            StringId key[] = {track->pid, track->tid};
            if (track->kind != (is_annotation ? TRACK_OTHER : TRACK_GPU))
                continue;
            Index *stream = &by_ids[intern(&ids, KEY(key))];
            streams[i] = *stream = is_annotation ? *stream : i;
        }
    interner_free(&ids);
    free(by_ids);
    return streams;
}

static bool is_selected(const Selection *selection, const Span *span, unsigned marks) {
    return selection->has_track[span->track] && marks_pass(selection, marks) &&
           window_meets(selection->windows[span->track], span->start_ns, span->duration_ns);
}

/* Part of a step would pass for a fast one. */
static bool is_cut_step(const Selection *selection, Index interval) {
    const Span *span = &selection->layer->intervals.items[interval];
    Window window = selection->windows[span->track];
    return !selection->filter->keeps_whole_spans && (span->start_ns < window.from || span_end(span) > window.to);
}

enum { SERVES_SELECTED = 1, SERVES_OTHERS = 2 };

/* For each track, whose launches it runs. That is all that tells the process of a launch with no call. A stream of
 * which nothing says whose it is could be anyone's, and stays. */
static uint8_t *find_served(const Selection *selection) {
    const Layer *layer = selection->layer;
    const Track *tracks = layer->tracks.items;
    uint8_t *served = allocate(layer->tracks.count, sizeof *served);
    if (filters_threads(selection->filter))
        return served;
    for (Index i = 0; i < layer->launches.count; i++) {
        Index caller = launch_caller(&layer->launches.items[i]);
        if (caller != NO_INDEX)
            served[layer->launches.items[i].span.track] |=
                selection->has_track[layer->intervals.items[caller].track] ? SERVES_SELECTED : SERVES_OTHERS;
    }
    bool *has_threads = allocate(string_id_count(layer), sizeof *has_threads); /* By pid. */
    for (Index i = 0; i < layer->tracks.count; i++)
        has_threads[tracks[i].pid] |= tracks[i].kind == TRACK_THREAD;
    for (Index i = 0; i < layer->tracks.count; i++)
        served[i] = served[i] || has_threads[tracks[i].pid] ? served[i] : SERVES_SELECTED;
    free(has_threads);
    return served;
}

static bool has_only_streams(const Selection *selection) {
    for (Index i = 0; i < selection->layer->tracks.count; i++)
        if (selection->has_track[i] && selection->layer->tracks.items[i].kind == TRACK_THREAD)
            return false;
    return true;
}

static bool keeps_launch(const Selection *selection, const Launch *launch, const uint8_t *served, bool by_stream) {
    const Layer *layer = selection->layer;
    const Span *span = &launch->span;
    Index caller = launch_caller(launch);
    const Span *cause = caller == NO_INDEX ? span : &layer->intervals.items[caller];
    unsigned marks =
        selection->string_marks[span_name(layer, span)] | (caller == NO_INDEX ? 0 : selection->interval_marks[caller]);
    bool has_track = selection->has_track[by_stream ? span->track : cause->track] ||
                     (caller == NO_INDEX && served[span->track] == SERVES_SELECTED);
    bool is_in_step =
        selection->filter->step == NO_NUMBER || step_number(layer, launch->step) == selection->filter->step;
    return has_track && is_in_step && marks_pass(selection, marks) &&
           (window_holds(selection->window, cause->start_ns) ||
            (selection->filter->keeps_whole_spans &&
             window_meets(selection->window, span->start_ns, span->duration_ns)));
}

static void keep_launches(Selection *selection) {
    Layer *layer = selection->layer;
    uint8_t *served = find_served(selection);
    bool by_stream = has_only_streams(selection);
    Index kept = 0;
    for (Index i = 0; i < layer->launches.count; i++)
        if (keeps_launch(selection, &layer->launches.items[i], served, by_stream))
            layer->launches.items[kept++] = layer->launches.items[i];
    layer->launches.count = kept;
    free(served);
}

static int by_track_and_start(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Span *a = first, *b = second;
    return a->track != b->track ? ORDER(a->track, b->track) : ORDER(a->start_ns, b->start_ns);
}

/* A GPU's annotation stays with the launches under it, and its record of a wait with the call. */
static void keep_device_spans(const Selection *selection, const Index *streams, bool *keeps) {
    const Layer *layer = selection->layer;
    VECTOR(Span) launches = {0};
    Interner calls = {0};
    for (Index i = 0; i < layer->launches.count; i++)
        PUSH(launches, layer->launches.items[i].span);
    SORT(launches, by_track_and_start, NULL);
    for (Index i = 0; i < layer->intervals.count; i++)
        if (keeps[i] && role_is_call(span_role(layer, &layer->intervals.items[i]))) {
            int64_t correlation = layer_integer_argument(layer, layer->intervals.items[i].arguments, "correlation");
            intern(&calls, KEY(correlation));
        }
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        Index stream = streams[span->track];
        if (stream == NO_INDEX)
            continue;
        int64_t correlation = layer_integer_argument(layer, span->arguments, "correlation");
        Span last_moment = {.start_ns = span_end(span) - 1, .track = stream};
        Index begun = launches.count ? COUNT_UP_TO(launches, &last_moment, by_track_and_start, NULL) : 0;
        keeps[i] = span_role(layer, span) == ROLE_SYNC_RECORD
                       ? interner_find(&calls, KEY(correlation)) != NO_INDEX
                       : begun && launches.items[begun - 1].track == stream &&
                             launches.items[begun - 1].start_ns >= span->start_ns &&
                             !(selection->interval_marks[i] & IGNORED);
    }
    interner_free(&calls);
    free(launches.items);
}

static int64_t count_steps(const Selection *selection, const bool *keeps) {
    const Layer *layer = selection->layer;
    Index *steps = find_all_steps(layer);
    Interner found = {0};
    for (Index i = 0; i < layer->intervals.count; i++)
        if (keeps[i] && steps[i] != NO_INDEX && !is_cut_step(selection, steps[i]))
            intern(&found, KEY(steps[i]));
    int64_t count = interner_count(&found);
    interner_free(&found);
    free(steps);
    return count;
}

static void relink_launches(Layer *layer, const Index *moved_to) {
    for (Index i = 0; i < layer->launches.count; i++) {
        Launch *launch = &layer->launches.items[i];
        bool had_op = launch->op != NO_INDEX, had_caller = launch_caller(launch) != NO_INDEX;
        move_launch_links(launch, moved_to);
        if (had_caller && launch_caller(launch) == NO_INDEX)
            launch->method = NO_LAUNCH_CALL;
        else if (had_op && launch->op == NO_INDEX)
            launch->method = OUTSIDE_OP;
    }
}

static void drop_intervals(Selection *selection, const Index *streams, const bool *keeps) {
    Layer *layer = selection->layer;
    Index *moved_to = allocate_indexes(layer->intervals.count), kept = 0, steps = 0;
    for (Index i = 0; i < layer->steps.count; i++)
        if (keeps[layer->steps.items[i].interval] && !is_cut_step(selection, layer->steps.items[i].interval))
            layer->steps.items[steps++] = layer->steps.items[i];
    layer->steps.count = steps;
    for (Index i = 0; i < layer->intervals.count; i++) {
        if (!keeps[i])
            continue;
        Span span = layer->intervals.items[i];
        Nesting nesting = layer->nesting.items[i];
        if (!selection->filter->keeps_whole_spans && streams[span.track] == NO_INDEX)
            window_clip(selection->windows[span.track], &span.start_ns, &span.duration_ns);
        nesting.self_ns = nesting.self_ns == NO_NUMBER ? NO_NUMBER : smaller(nesting.self_ns, span.duration_ns);
        if (layer->interval_command_buffers.count)
            layer->interval_command_buffers.items[kept] = layer->interval_command_buffers.items[i];
        layer->nesting.items[kept] = nesting;
        layer->intervals.items[kept] = span;
        moved_to[i] = kept++;
    }
    layer->intervals.count = layer->nesting.count = kept;
    layer->interval_command_buffers.count = layer->interval_command_buffers.count ? kept : 0;
    for (Index i = 0; i < layer->steps.count; i++)
        layer->steps.items[i].interval = moved_to[layer->steps.items[i].interval];
    relink_launches(layer, moved_to);
    free(moved_to);
}

static bool keeps_point(const Selection *selection, const Point *point) {
    Span moment = {.start_ns = point->time_ns, .track = point->track};
    return is_selected(selection, &moment, marks_at(selection, point->track, point->time_ns));
}

static void keep_points(const Selection *selection, Points *points) {
    Index kept = 0;
    for (Index i = 0; i < points->count; i++)
        if (keeps_point(selection, &points->items[i]))
            points->items[kept++] = points->items[i];
    points->count = kept;
}

static Index flow_number(const Layer *layer, Interner *flows, const Point *point) {
    StringId key[] = {layer->labels.items[point->label].category, point->id};
    return intern(flows, KEY(key));
}

/* A flow is kept whole or not at all, and its ends on threads decide. */
static void keep_flows(const Selection *selection, const Index *streams) {
    enum { INSIDE = 1, OUTSIDE = 2 };
    Layer *layer = selection->layer;
    Interner flows = {0};
    uint8_t *ends = allocate(layer->flows.count, sizeof *ends);
    Index kept = 0;
    for (Index i = 0; i < layer->flows.count; i++) {
        const Point *point = &layer->flows.items[i];
        ends[flow_number(layer, &flows, point)] |= streams[point->track] != NO_INDEX ? 0
                                                   : keeps_point(selection, point)   ? INSIDE
                                                                                     : OUTSIDE;
    }
    for (Index i = 0; i < layer->flows.count; i++)
        if (ends[flow_number(layer, &flows, &layer->flows.items[i])] == INSIDE)
            layer->flows.items[kept++] = layer->flows.items[i];
    layer->flows.count = kept;
    interner_free(&flows);
    free(ends);
}

void keep_spans_and_points(Selection *selection) {
    Layer *layer = selection->layer;
    bool *keeps = allocate(layer->intervals.count, sizeof *keeps);
    Index *streams = find_streams(layer);
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        keeps[i] = is_selected(selection, span, selection->interval_marks[i]) &&
                   !(span_role(layer, span) == ROLE_STEP && is_cut_step(selection, i));
    }
    keep_launches(selection);
    keep_device_spans(selection, streams, keeps);
    selection->result->steps = count_steps(selection, keeps);
    drop_intervals(selection, streams, keeps);
    keep_points(selection, &layer->instants);
    keep_points(selection, &layer->counters);
    keep_flows(selection, streams);
    free(streams);
    free(keeps);
}
