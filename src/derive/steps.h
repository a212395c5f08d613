/* Which step a process was in at some moment, on whichever of its threads. */
#ifndef TSDB_DERIVE_STEPS_H
#define TSDB_DERIVE_STEPS_H

#include "derive/selection.h"
#include "layer/rows.h"

/* Where the step with this interval is in Layer.steps. It must be one. */
Index step_place(const Layer *layer, Index interval);

/* The steps, by process and start. The caller frees them. */
Indexes list_steps(const Layer *layer);

/* The latest step of the track's process to start at or before `time_ns`, ended or not; or NO_INDEX. */
Index latest_step(const Layer *layer, const Indexes *steps, Index track, int64_t time_ns);

/* The step in which an interval starts, or NO_INDEX. `interval` may be NO_INDEX. */
Index step_of(const Layer *layer, const Indexes *steps, Index interval);

/* NO_NUMBER for NO_INDEX. */
int64_t step_number(const Layer *layer, Index interval);

static inline Cell step_cell(const RowSource *source, Index interval) {
    return cell_integer(step_number(source->layer, interval));
}

/* The step of every interval, in one sweep. The caller frees them. */
Index *find_all_steps(const Layer *layer);

#endif
