/* Traces that merge several ranks, whose ids repeat. */
#ifndef TSDB_IMPORT_CHROME_MERGED_H
#define TSDB_IMPORT_CHROME_MERGED_H

#include "layer/layer.h"

/* If processes share correlation ids, pairs each device's process with one of them, gives ids their scopes, and
 * returns true. */
bool separate_merged_ranks(Layer *layer);

#endif
