/* What the usual remedies would save, by replays. schema/findings/ words them. */
#ifndef TSDB_DERIVE_SAVINGS_SAVINGS_H
#define TSDB_DERIVE_SAVINGS_SAVINGS_H

#include "derive/path_names.h"
#include "derive/replay.h"
#include "layer/rows.h"

/* A thread's time that comes in shorter stretches is the cost of getting from one launch to the next. */
enum { BRIEF_NS = 500000 };

/* What one category and name has of the steady part of the critical path. */
typedef struct {
    PathCategory category;
    Name name;
    double all, brief; /* In ns; and once a study has begun, as parts of 1. */
} PathShare;

typedef VECTOR(PathShare) PathShares;

Rows find_savings(Layer *layer, Graph *graph, const StepTimes *steps, Period steady, const PathNames *names,
                  PathShares *shares);

#endif
