/* What trace events mean: turns batches of them, in file order, into a layer's records. */
#ifndef TSDB_IMPORT_CHROME_TRACE_H
#define TSDB_IMPORT_CHROME_TRACE_H

#include "import/chrome/tokens.h"
#include "import/format.h"

typedef struct Trace Trace;

Trace *trace_new(Layer *layer);
void trace_add_batch(Trace *trace, const Batch *batch);

/* After the last batch: pairs begins with ends, closes open spans, joins profiles and names the tracks. */
bool trace_finish(Trace *trace, Reading *reading);
void trace_free(Trace *trace);

#endif
