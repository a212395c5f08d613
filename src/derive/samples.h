/* Which of a layer's metrics follow from its single samples or stall reports. The reader gave the others' weights. */
#ifndef TSDB_DERIVE_SAMPLES_H
#define TSDB_DERIVE_SAMPLES_H

#include "layer/layer.h"

/* Adds the metrics that samples or stalls imply, if the reader gave none, and sets Metric.is_sampled. */
void find_sampled_metrics(Layer *layer);

#endif
