/* Cuts a loaded layer down to what a filter selects, so that it can be derived as if the capture held no more. */
#ifndef TSDB_NARROW_NARROW_H
#define TSDB_NARROW_NARROW_H

#include "base/error.h"
#include "layer/layer.h"
#include "narrow/filter.h"

typedef struct {
    bool ignored_any;
    int64_t steps; /* How many whole steps the kept work lies in. A focus leaves their own spans out. */
    Error miss;    /* Why nothing is left, or else why nothing was ignored. It reads on from the layer's name. */
} Narrowed;

/* False if nothing is left. A miss of ERROR_USAGE is the same for every layer. */
bool narrow_layer(Layer *layer, const Filter *filter, Narrowed *narrowed);

/* Whether the filter only names the one process that has threads, and so leaves nothing out. */
bool filter_keeps_all(const Layer *layer, const Filter *filter);

#endif
