/* Mends the times that profilers get wrong. Each of these runs once all spans are in the layer. */
#ifndef TSDB_IMPORT_CHROME_TIMES_H
#define TSDB_IMPORT_CHROME_TIMES_H

#include "import/chrome/spans.h"

/* Ends each of these intervals, which run to the end of the capture so far, with the span that holds its start. */
void end_unclosed_spans(Layer *layer, const Indexes *unclosed);

/* Takes out times of 0 that are hours before all others, and cuts launches whose ends are plainly false. */
void mend_times(Layer *layer);

#endif
