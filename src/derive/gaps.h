/* What the gaps of devices and those of streams have in common. */
#ifndef TSDB_DERIVE_GAPS_H
#define TSDB_DERIVE_GAPS_H

#include "layer/layer.h"

typedef enum { CAUSE_HOST, CAUSE_LAUNCH, CAUSE_OTHER, CAUSE_COUNT } GapCause;

/* The launches by device and start, those that lost their times first. The caller frees them. */
Index *order_by_device(const Layer *layer);

/* Why nothing ran from `opened_ns` until the next launch. */
GapCause gap_cause(const Layer *layer, int64_t opened_ns, const Launch *next);

#endif
