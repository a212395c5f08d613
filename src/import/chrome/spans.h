/* Finding and removing a layer's spans, before it is derived. */
#ifndef TSDB_IMPORT_CHROME_SPANS_H
#define TSDB_IMPORT_CHROME_SPANS_H

#include "derive/selection.h"

/* The intervals or launches whose labels pass, by track, by start, and then longest first. The caller frees them. */
Indexes order_intervals(const Layer *layer, LabelTest test);
Indexes order_launches(const Layer *layer);

/* Of the ordered launches, the last on `track` to start by `time_ns`; or NO_INDEX. */
Index launch_at(const Layer *layer, const Indexes *ordered, Index track, int64_t time_ns);

/* Removes the intervals whose track was set to NO_INDEX, and their links. */
void drop_intervals(Layer *layer);

/* Sets the layer's range anew. */
void cover_all(Layer *layer, bool with_time_0);

#endif
