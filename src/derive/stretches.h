/* Each track cut into stretches of time in which one interval, among some that are picked, is the innermost. */
#ifndef TSDB_DERIVE_STRETCHES_H
#define TSDB_DERIVE_STRETCHES_H

#include "derive/selection.h"

/* A stretch begins where an interval starts or ends, and lasts until the next. Times would take twice the room. */
typedef struct {
    uint32_t interval : 31, is_end : 1;
    Index innermost;
} Edge;

typedef struct {
    const Layer *layer;
    VECTOR(Edge) edges;
    Index *first_edge; /* By track, and one more. */
    Index last_found;
} Stretches;

typedef struct {
    int64_t start_ns; /* INT64_MIN before the track's first interval. */
    Index innermost;  /* NO_INDEX between intervals. */
} Stretch;

void stretches_cut(const Layer *layer, LabelTest picks, Stretches *stretches);
void stretches_free(Stretches *stretches);

/* The stretch that was under way just before `time_ns`. Fastest when asked for one after another, going back. */
Stretch stretch_before(Stretches *stretches, Index track, int64_t time_ns);

/* The track's first edge at or after `time_ns`, or else the next track's first. */
Index first_edge_from(const Stretches *stretches, Index track, int64_t time_ns);

static inline int64_t edge_time(const Layer *layer, Edge edge) {
    const Span *span = &layer->intervals.items[edge.interval];
    return edge.is_end ? span_end(span) : span->start_ns;
}

#endif
