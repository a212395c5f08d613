/* Spares yajl the events that it has seen before, but for their times and ids. */
#ifndef TSDB_IMPORT_CHROME_REPEATS_H
#define TSDB_IMPORT_CHROME_REPEATS_H

#include "import/chrome/tokens.h"

/* One thread at a time may use it, for any stretches of one trace. */
Repeats *repeats_new(void);
void repeats_free(Repeats *repeats);

/* Gives just what parse_stretch does. Without batch->repeats, it is that. */
Parse parse_repeating_stretch(Text text, int64_t offset, Position *position, Batch *batch);

#endif
