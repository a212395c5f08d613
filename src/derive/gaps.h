/* What the gaps of devices and those of streams have in common. */
#ifndef TSDB_DERIVE_GAPS_H
#define TSDB_DERIVE_GAPS_H

#include "derive/graph.h"

/* The launches by device and start, those that lost their times first. The caller frees them. */
Index *order_by_device(const Layer *layer);

#endif
