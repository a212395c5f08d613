#include "analysis/timeline.h"

#include <stdlib.h>

#include "session/sql_source.h"

static double position_of(const Timeline *timeline, int64_t time) {
    double position =
        (double)(time - timeline->start) * (double)TIMELINE_SLICES / (double)(timeline->end - timeline->start);
    return fmin(fmax(position, 0), TIMELINE_SLICES);
}

static void add_span(Timeline *timeline, Slice *slices, int64_t start, int64_t end, Text name) {
    double from = position_of(timeline, start), to = position_of(timeline, end);
    double slice_ns = (double)(timeline->end - timeline->start) / (double)TIMELINE_SLICES;
    for (int i = (int)from; i < to; i++) {
        double amount = (fmin(to, i + 1) - fmax(from, i)) * slice_ns;
        slices[i].amount += amount;
        if (amount > slices[i].name_amount)
            slices[i] = (Slice){slices[i].amount, intern(&timeline->names, name), amount};
    }
}

static bool add_spans(Timeline *timeline, Session *session, int64_t layer_id, Index track, Error *error) {
    Query spans = query_file(session, "schema/timeline/spans.sql",
                             CELLS(cell_integer(layer_id), table_cell(&timeline->tracks, track, 0)));
    for (int64_t reach = INT64_MIN; query_next(&spans);) {
        int64_t start = query_integer(&spans, 0), uncovered = cover(&reach, start, start + query_integer(&spans, 1));
        add_span(timeline, timeline->slices + (size_t)track * TIMELINE_SLICES, reach - uncovered, reach,
                 query_text(&spans, 2));
    }
    return query_finish(&spans, error);
}

/* A running vote names a slice after the symbol that has most of its samples, if one has more than half. */
static void add_sample(Timeline *timeline, Slice *slice, double count, Text symbol) {
    Index name = intern(&timeline->names, symbol);
    slice->amount += count;
    slice->name_amount += name == slice->name ? count : -count;
    if (slice->name_amount < 0)
        *slice = (Slice){slice->amount, name, -slice->name_amount};
}

static bool add_samples(Timeline *timeline, Session *session, int64_t layer_id, Error *error) {
    Query samples = query_file(session, "schema/timeline/samples.sql",
                               CELLS(cell_integer(layer_id), cell_integer(timeline->in_ticks)));
    while (query_next(&samples)) {
        Index track = 0, tracks = table_row_count(&timeline->tracks);
        while (track < tracks && table_cell(&timeline->tracks, track, 0).integer != query_integer(&samples, 0))
            track++;
        if (track == tracks || query_integer(&samples, 1) == NO_NUMBER)
            continue;
        size_t slice = (size_t)fmin(position_of(timeline, query_integer(&samples, 1)), TIMELINE_SLICES - 1);
        add_sample(timeline, &timeline->slices[(size_t)track * TIMELINE_SLICES + slice], query_real(&samples, 2),
                   query_text(&samples, 3));
    }
    return query_finish(&samples, error);
}

static bool find_range(Timeline *timeline, Session *session, int64_t layer_id, Error *error) {
    Query range = query_file(session, "schema/timeline/range.sql", CELLS(cell_integer(layer_id)));
    query_next(&range);
    timeline->start = query_integer(&range, 0);
    timeline->end = query_integer(&range, 1);
    timeline->in_ticks = query_integer(&range, 2) == 1;
    return query_finish(&range, error);
}

bool timeline_build(Session *session, int64_t layer_id, int64_t pid, Timeline *timeline, Error *error) {
    *timeline = (Timeline){.slices = allocate((size_t)TIMELINE_TRACKS * TIMELINE_SLICES, sizeof(Slice))};
    for (int i = 0; i < TIMELINE_TRACKS * TIMELINE_SLICES; i++)
        timeline->slices[i].name = NO_INDEX;
    if (!find_range(timeline, session, layer_id, error))
        return false;
    if (timeline->start == NO_NUMBER || timeline->end <= timeline->start)
        return true;
    Query tracks = query_file(session, "schema/timeline/tracks.sql", CELLS(cell_integer(layer_id), cell_integer(pid)));
    query_fill(&tracks, &timeline->tracks, TIMELINE_TRACKS);
    bool ok = query_finish(&tracks, error);
    for (Index track = 0; ok && track < table_row_count(&timeline->tracks); track++)
        ok = add_spans(timeline, session, layer_id, track, error);
    return ok && add_samples(timeline, session, layer_id, error);
}

void timeline_free(Timeline *timeline) {
    table_free(&timeline->tracks);
    interner_free(&timeline->names);
    free(timeline->slices);
}
