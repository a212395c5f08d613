/* A layer's lanes over time. Each is also summed into equal slices, whose size does not depend on the capture's. */
#ifndef TSDB_ANALYSIS_PICTURES_TIMELINE_H
#define TSDB_ANALYSIS_PICTURES_TIMELINE_H

#include "base/table.h"
#include "session/session.h"

enum { TIMELINE_SLICES = 600, TIMELINE_LANES = 40 };

/* The columns of schema/timeline/lanes.sql, and of moments.sql, whose first three the steps have too. */
enum { LANE_SOURCE, LANE_KIND, LANE_LABEL, LANE_MEASURE };
enum { MOMENT_START, MOMENT_LENGTH, MOMENT_LABEL, MOMENT_BEFORE, MOMENT_AFTER };

typedef struct {
    int64_t start, length;
    Index name;    /* In Timeline.names. */
    int32_t count; /* How many samples it stands for; 0 for a span. */
} LaneEvent;

typedef struct {
    double amount; /* Covered time, or samples. */
    Index name;    /* Of what took most of it; NO_INDEX if nothing did. */
    double name_amount;
} Slice;

typedef struct {
    VECTOR(LaneEvent) events; /* By start, the longest first. */
    Slice slices[TIMELINE_SLICES];
} Lane;

typedef struct {
    Table rows; /* One for each lane. */
    Lane *lanes;
    Table moments, steps;
    Interner names;
    /* In ns, or in clock ticks of unknown length. The lanes reach from `start` to `end`. */
    int64_t origin, start, end, slowest_step;
    bool in_ticks;
} Timeline;

/* A layer with no times, or a summary, gives no lanes. Free the timeline even when this fails. */
bool timeline_build(Session *session, int64_t layer_id, Timeline *timeline, Error *error);
void timeline_free(Timeline *timeline);

static inline Index lane_count(const Timeline *timeline) {
    return timeline->end > timeline->start ? table_row_count(&timeline->rows) : 0;
}

#endif
