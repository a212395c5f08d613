/* The graph laid out for replays: the moments that wait or are waited for, in an order in which causes come first.
 * Between two moments a thread only does its own work. */
#ifndef TSDB_DERIVE_TIMETABLE_H
#define TSDB_DERIVE_TIMETABLE_H

#include "derive/graph.h"
#include "derive/step_times.h"

typedef struct {
    int64_t time_ns;
    Index track;
    Index ends_wait; /* The wait that kept the thread until now, or NO_INDEX. */
} Moment;

/* What is waited for: a point in a launch, or else a thread's moment. */
typedef struct {
    int64_t into_ns;
    Index launch, moment;
} Origin;

/* One cause of a launch. */
typedef struct {
    Origin origin;
    int64_t lag_ns;
} Arc;

/* A thread waits from one moment until a second, and has left the call or gap by a third. The first two are one
 * where it did not have to wait. */
typedef struct {
    Origin origin;
    Index from, until, left;
    Index call;      /* As Cause.waiter. */
    int64_t cost_ns; /* What the call takes when there is nothing to wait for. */
    CauseKind kind;
} Wait;

typedef struct {
    const Layer *layer;
    int64_t first_ns, last_ns; /* Of any op or launch. */
    VECTOR(Moment) moments;    /* By track and time. */
    VECTOR(Wait) waits;        /* Those for launches first. */
    VECTOR(Arc) arcs;
    Index *first_arc;     /* By launch, and one more. */
    Index *order;         /* Of the moments, waits and launches, which are numbered in a row. */
    Indexes last_moments; /* Where each thread's last op or annotation ends. */
    bool has_calls;
    StepTimes steps;
    Index *step_of_launch; /* Its place in `steps`; NO_INDEX if it has none, or no start. */
    Stretches spans;       /* Of all intervals. */
    uint8_t *categories;   /* By interval: its PathCategory. */
} Timetable;

/* False, with nothing to free, if the layer has neither ops nor launches. */
bool timetable_build(Graph *graph, Timetable *timetable);
void timetable_free(Timetable *timetable);

/* It must be one: the start and end of each step are. */
Index moment_at(const Timetable *timetable, Index track, int64_t time_ns);

#endif
