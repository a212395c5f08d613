/* The first steps of a long trace, which stand for all of them in replays. */
#ifndef TSDB_DERIVE_SAVINGS_OPENING_H
#define TSDB_DERIVE_SAVINGS_OPENING_H

#include "derive/step_times.h"

/* False if the trace is short, or its first steps are not like the rest. `opening` shares all with the layer but its
 * intervals, launches and steps. */
bool cut_opening(const Layer *layer, const StepTimes *steps, Layer *opening);
void opening_free(Layer *opening);

#endif
