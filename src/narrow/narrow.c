#include "narrow/narrow.h"

#include <stdlib.h>

#include "base/nearest.h"
#include "derive/derive.h"
#include "derive/samples.h"
#include "derive/selection.h"
#include "narrow/selection.h"

/* A name as it is printed matches itself, even with brackets in it. */
bool fail_unmatched(Selection *selection, const char *what, const char *wanted, Interner *names) {
    Buffer nearest = {0};
    add_nearest_names(&nearest, names, text_of(wanted));
    error_set(&selection->result->miss, ERROR_FAILED, 0, "has no %s %s; %s%s", what, wanted,
              nearest.length ? "the nearest: " : "it names none", buffer_string(&nearest));
    buffer_free(&nearest);
    interner_free(names);
    return false;
}

/* Calls `visit` for each record's track, with its times if it has any. */
static void visit_records(Layer *layer, void (*visit)(void *state, Index *track, int64_t start_ns, int64_t length_ns),
                          void *state) {
    for (Index i = 0; i < layer->intervals.count; i++)
        visit(state, &layer->intervals.items[i].track, layer->intervals.items[i].start_ns,
              layer->intervals.items[i].duration_ns);
    for (Index i = 0; i < layer->launches.count; i++)
        visit(state, &layer->launches.items[i].span.track, layer->launches.items[i].span.start_ns,
              layer->launches.items[i].span.duration_ns);
    Points *points[] = {&layer->instants, &layer->counters, &layer->flows};
    for (size_t kind = 0; kind < COUNT_OF(points); kind++)
        for (Index i = 0; i < points[kind]->count; i++)
            visit(state, &points[kind]->items[i].track, points[kind]->items[i].time_ns, 0);
    for (Index i = 0; i < layer->samples.count; i++)
        visit(state, &layer->samples.items[i].track, layer_sample_time_ns(layer, &layer->samples.items[i]), 0);
    for (Index i = 0; i < layer->weights.count; i++)
        visit(state, &layer->weights.items[i].track, NO_NUMBER, 0);
    for (Index i = 0; i < layer->stalls.count; i++)
        visit(state, &layer->stalls.items[i].track, layer->stalls.items[i].start_ns,
              layer->stalls.items[i].duration_ms * 1000000);
}

typedef struct {
    Layer *layer;
    Index *tracks; /* First whether each is in use, and then where it goes. */
} Tidying;

static void note_record(void *state, Index *track, int64_t start_ns, int64_t length_ns) {
    Tidying *tidying = state;
    tidying->tracks[*track] = 0;
    if (start_ns != NO_NUMBER)
        layer_cover(tidying->layer, start_ns, start_ns + length_ns);
}

static void move_record(void *state, Index *track, int64_t start_ns, int64_t length_ns) {
    (void)start_ns, (void)length_ns;
    *track = ((Tidying *)state)->tracks[*track];
}

/* Drops the tracks that are left empty, and fits the layer's times to what remains. False if nothing does. */
static bool tidy(Layer *layer) {
    Tidying tidying = {layer, allocate_indexes(layer->tracks.count)};
    int64_t start_ns = layer->start_ns, end_ns = layer->end_ns;
    Index kept = 0;
    layer->start_ns = layer->end_ns = NO_NUMBER;
    visit_records(layer, note_record, &tidying);
    for (Index i = 0; i < layer->stages.count; i++)
        layer_cover(layer, layer->stages.items[i].start_ns,
                    layer->stages.items[i].start_ns + layer->stages.items[i].duration_ns);
    if (layer->start_ns == NO_NUMBER)
        layer_cover(layer, start_ns, end_ns);
    for (Index i = 0; i < layer->app_events.count; i++) {
        int64_t time_ns = layer_ticks_to_ns(layer, layer->app_events.items[i].pid, layer->app_events.items[i].qpc);
        layer_cover(layer, time_ns, time_ns);
    }
    for (Index i = 0; i < layer->tracks.count; i++)
        tidying.tracks[i] = tidying.tracks[i] == NO_INDEX ? NO_INDEX : kept++;
    visit_records(layer, move_record, &tidying);
    for (Index i = 0; i < layer->tracks.count; i++)
        if (tidying.tracks[i] != NO_INDEX)
            layer->tracks.items[tidying.tracks[i]] = layer->tracks.items[i];
    layer->tracks.count = kept;
    free(tidying.tracks);
    return kept || layer->stages.count;
}

bool narrow_layer(Layer *layer, const Filter *filter, Narrowed *narrowed) {
    Selection selection = {.layer = layer, .filter = filter, .result = narrowed};
    find_sampled_metrics(layer);
    bool ok = select_times(&selection) && select_tracks(&selection) && select_names(&selection);
    if (ok) {
        keep_spans_and_points(&selection);
        keep_stacks_and_logs(&selection);
        ok = tidy(layer) || fail(&narrowed->miss, "has nothing that passes these filters");
    }
    if (ok)
        derive_links_again(layer, true);
    free(selection.has_track);
    free(selection.windows);
    free(selection.string_marks);
    free(selection.interval_marks);
    free(selection.stack_marks);
    free(selection.focused.items);
    free(selection.ignored.items);
    return ok;
}
