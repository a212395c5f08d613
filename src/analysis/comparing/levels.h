/* Finds where a series of measurements moved to another level, and stayed there. */
#ifndef TSDB_ANALYSIS_COMPARING_LEVELS_H
#define TSDB_ANALYSIS_COMPARING_LEVELS_H

#include "base/memory.h"

typedef struct {
    Index position; /* Of the first value at the new level. */
    double p;      /* Of the difference between the levels on either side, times the places where it could have been. */
    bool is_stark; /* It is far more than a machine that drifts this much from run to run would give. */
} LevelStep;

typedef VECTOR(LevelStep) LevelSteps;

/* Adds the steps in `values` whose p is at most `alpha`. Marks the values that stand alone, far from both neighbours,
 * in `is_outlier`; those count for nothing. `extra_freedom` is for values that are means of repeats. */
void find_steps(const double *values, Index count, double alpha, Index extra_freedom, bool *is_outlier,
                LevelSteps *steps);

/* Adds the places where `structures` goes from one constant to another and `values` moves with it. Noise never changes
 * structure, so these need no test. */
void find_structural_steps(const double *values, const double *structures, Index count, LevelSteps *steps);

#endif
