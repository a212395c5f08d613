/* Plays a recording again with other lengths: each moment moves to the latest of its causes. */
#ifndef TSDB_DERIVE_REPLAY_H
#define TSDB_DERIVE_REPLAY_H

#include "derive/critical_path.h"
#include "derive/timetable.h"

enum { LARGEST_FACTOR = 1000 };

/* What lengths are multiplied by. */
typedef struct {
    float *intervals; /* The time in which each is its thread's innermost. */
    float *syncs;     /* By interval: how long a synchronising call waits. */
    float *launches;
    float between; /* A thread's time in no interval. */
} Pace;

/* All ones. */
Pace recorded_pace(const Layer *layer);
void pace_free(Pace *pace);

typedef struct {
    bool is_per_step;                     /* Or else for the whole capture. */
    int64_t before_ns, after_ns;          /* The first is step_times.value, or the length of the critical path. */
    int64_t path_ns[PATH_CATEGORY_COUNT]; /* What the time is then spent on, over all steps. */
} Prediction;

/* What all replays of one timetable are measured against. */
typedef struct {
    const Timetable *table;
    Index steps;                  /* Those that count. */
    double ns, cpu_ns, stream_ns; /* A step or the capture, a step's work on the CPU, and on its busiest stream. */
    int64_t *own_ns;
} Baseline;

Baseline find_baseline(const Timetable *timetable);
void baseline_free(Baseline *baseline);

/* Takes linear time, and twice that `with_path`. */
Prediction replay(const Baseline *before, const Pace *pace, bool with_path);

#endif
