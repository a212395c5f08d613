/* When each step was done, how long it took, and which were warm-up. */
#ifndef TSDB_DERIVE_STEP_TIMES_H
#define TSDB_DERIVE_STEP_TIMES_H

#include "layer/layer.h"

typedef struct {
    Index interval;
    int64_t start_ns, end_ns; /* Of its span. */
    int64_t done_ns;          /* When that, its launches and the steps before it had all ended. */
    int64_t held_ns;    /* How long the first step of a process waited for work that was queued before the capture. */
    Index first_launch; /* Its earliest, or NO_INDEX. */
    bool is_first, is_warm_up;
} StepTime;

typedef struct {
    VECTOR(StepTime) list; /* By process and start. */
    Index *of_step;        /* By place in Layer.steps. */
    /* What is not warm-up lies between these. With no steps, it begins after any annotation that says it is warm-up. */
    int64_t steady_from_ns, steady_to_ns;
} StepTimes;

typedef struct {
    int64_t from_ns, to_ns;
} Period;

/* The time from `first_ns` to `last_ns` less its warm-up; all of it, if nothing else would be left. */
static inline Period steady_period(const StepTimes *times, int64_t first_ns, int64_t last_ns) {
    return (Period){times->steady_from_ns < last_ns ? larger(first_ns, times->steady_from_ns) : first_ns, last_ns};
}

StepTimes find_step_times(const Layer *layer);
void step_times_free(StepTimes *times);

/* How long a launch started after its call, if that is long enough to be a wait; else 0. */
int64_t lag_after_call(const Layer *layer, Index launch);

/* From the step before being done, or for a first one from its start. */
int64_t step_length(const StepTime *step);

/* As the view step_times has it: over the steps that are neither warm-up nor first, or else the lone ones. */
bool counts_towards_step_time(const StepTimes *times, Index step);

/* Of those that count among the first `steps`; 0 if none does. */
double mean_step_length(const StepTimes *times, Index steps, Index *counted);

#endif
