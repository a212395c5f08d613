/* The changes of one kind, cut down to the largest and a rest, so that they still add up. */
#ifndef TSDB_ANALYSIS_PICTURES_WATERFALL_H
#define TSDB_ANALYSIS_PICTURES_WATERFALL_H

#include "analysis/comparing/compare.h"

typedef struct {
    VECTOR(Index) steps; /* In Comparison.changes, the largest first. The caller frees them. */
    Index others;
    double rest[SIDE_COUNT], whole[SIDE_COUNT];
} Waterfall;

Waterfall waterfall_of(const Comparison *comparison, Index kind, int64_t most_steps);

/* The kind whose names best divide up the time, without counting any twice; or NO_INDEX. */
Index dividing_kind(const Comparison *comparison);

#endif
