/* The start of a long trace, which stands for all of it in replays. */
#ifndef TSDB_DERIVE_SAVINGS_OPENING_H
#define TSDB_DERIVE_SAVINGS_OPENING_H

#include "derive/step_times.h"

/* False if the trace is short, or its start is not like the rest. `opening` shares all with the layer but its
 * intervals, launches and steps. */
bool cut_opening(const Layer *layer, const StepTimes *steps, int64_t steady_from_ns, Layer *opening);
void opening_free(Layer *opening);

#endif
