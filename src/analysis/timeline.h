/* A layer's busiest tracks, each cut into equal slices of time, so that its size does not depend on the capture's. */
#ifndef TSDB_ANALYSIS_TIMELINE_H
#define TSDB_ANALYSIS_TIMELINE_H

#include "base/table.h"
#include "session/session.h"

enum { TIMELINE_SLICES = 600, TIMELINE_TRACKS = 32 };

typedef struct {
    double amount; /* Covered ns, or samples. */
    Index name;    /* Of what took most of it, in Timeline.names; NO_INDEX if nothing did. */
    double name_amount;
} Slice;

typedef struct {
    Table tracks;  /* id, kind, label, unit, total and of_tracks, the most active first. */
    Slice *slices; /* TIMELINE_SLICES for each track. */
    Interner names;
    int64_t start, end; /* In ns, or in clock ticks of unknown length. */
    bool in_ticks;
} Timeline;

/* A layer with no times gives no tracks. `pid` may be NO_NUMBER. Free the timeline even when this fails. */
bool timeline_build(Session *session, int64_t layer_id, int64_t pid, Timeline *timeline, Error *error);
void timeline_free(Timeline *timeline);

#endif
