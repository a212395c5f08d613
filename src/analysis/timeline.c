#include "analysis/timeline.h"

#include <stdlib.h>

#include "session/query.h"

static const char tracks_sql[] =
    "SELECT id, kind, label, unit, total, count(*) OVER () AS of_tracks FROM ("
    "  SELECT track_id, 'ns' AS unit, covered_ns AS total FROM covered_time WHERE layer_id = ?1"
    "  UNION ALL SELECT track_id, 'samples', sum(samples) FROM sample_totals WHERE layer_id = ?1 GROUP BY track_id"
    "  UNION ALL SELECT track_id, 'stalled ns', total(duration_ms) * 1e6 FROM stalls WHERE layer_id = ?1 AND start_ns IS NOT NULL GROUP BY track_id)"
    " JOIN (SELECT id, kind, pid, coalesce(nullif(trim(name), ''), iif(kind = 'thread', 'thread ', '') || tid, kind)"
    "   || coalesce(' (' || nullif(gpu_state, 'Active') || ')', '') || coalesce(' \xc2\xb7 ' || coalesce(nullif(process_name, ''), 'pid ' || pid), '') AS label"
    "   FROM tracks WHERE layer_id = ?1) ON id = track_id"
    " WHERE ?2 IS NULL OR pid = ?2 ORDER BY kind = 'gpu' DESC, kind = 'thread' DESC, total DESC, id";

/* Start, length, name and, for a sample, its count. */
static const char activity_sql[] =
    "SELECT start_ns, duration_ns, name, NULL FROM intervals WHERE layer_id = ?1 AND track_id = ?2 AND parent_id IS NULL"
    " UNION ALL SELECT start_ns, duration_ns, substr(kernel_name, 1, 300), NULL FROM launches WHERE layer_id = ?1 AND track_id = ?2 AND start_ns IS NOT NULL"
    " UNION ALL SELECT start_ns, duration_ns, first_kernel || '..' || last_kernel, NULL FROM stages WHERE layer_id = ?1"
    " UNION ALL SELECT start_ns, duration_ms * 1000000, 'a stall of ' || duration_ms || ' ms' || coalesce(', logged at ' || logged_at, ''), NULL"
    "   FROM stalls WHERE layer_id = ?1 AND track_id = ?2 AND start_ns IS NOT NULL ORDER BY 1";

static const char samples_sql[] =
    "SELECT track_id, iif(?2, qpc, time_ns), count, coalesce((SELECT f.name FROM stacks s JOIN frames f ON f.id = leaf_frame_id"
    " WHERE s.id = stack_id), '<no stack>') FROM samples WHERE layer_id = ?1";

static double position_of(const Timeline *timeline, int64_t time) {
    double position = (double)(time - timeline->start) * TIMELINE_SLICES / (double)(timeline->end - timeline->start);
    return fmin(fmax(position, 0), TIMELINE_SLICES);
}

static void add_span(Timeline *timeline, Slice *slices, int64_t start, int64_t end, Text name) {
    double from = position_of(timeline, start), to = position_of(timeline, end);
    double slice_ns = (double)(timeline->end - timeline->start) / TIMELINE_SLICES;
    for (int i = (int)from; i < to; i++) {
        double amount = (fmin(to, i + 1) - fmax(from, i)) * slice_ns;
        slices[i].amount += amount;
        if (amount > slices[i].name_amount)
            slices[i] = (Slice){slices[i].amount, intern(&timeline->names, name), amount};
    }
}

static bool add_spans(Timeline *timeline, Session *session, int64_t layer_id, Index track, Error *error) {
    Query spans =
        query_start(session, activity_sql, CELLS(cell_integer(layer_id), table_cell(&timeline->tracks, track, 0)));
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
    Query samples = query_start(session, samples_sql, CELLS(cell_integer(layer_id), cell_integer(timeline->in_ticks)));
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

/* Ticks serve when any process lacks a frequency, since all of a machine's processes share the one clock. */
static bool find_range(Timeline *timeline, Session *session, int64_t layer_id, Error *error) {
    Query range = query_start(
        session,
        "SELECT iif(ticks, first, start_ns), iif(ticks, last, end_ns), ticks FROM layers,"
        " (SELECT min(first_time) AS first, max(last_time) AS last FROM sample_totals WHERE layer_id = ?1),"
        " (SELECT EXISTS (SELECT 1 FROM samples WHERE layer_id = ?1 AND time_ns IS NULL AND qpc IS NOT NULL) AS ticks) WHERE id = ?1",
        CELLS(cell_integer(layer_id)));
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
    Query tracks = query_start(session, tracks_sql, CELLS(cell_integer(layer_id), cell_integer(pid)));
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
