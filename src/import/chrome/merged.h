/* Traces that merge several ranks, whose ids and device numbers repeat. */
#ifndef TSDB_IMPORT_CHROME_MERGED_H
#define TSDB_IMPORT_CHROME_MERGED_H

#include "layer/layer.h"

/* If processes share correlation ids, pairs each device's process with one of them, and gives ids their scopes. */
void separate_merged_ranks(Layer *layer);

#endif
