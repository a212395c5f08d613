/* A stored layer's stacks and weights, ready to be walked. */
#ifndef TSDB_ANALYSIS_STACKS_STORED_STACKS_H
#define TSDB_ANALYSIS_STACKS_STORED_STACKS_H

#include "derive/stack_totals.h"
#include "layer/rows.h"
#include "session/catalog.h"

typedef struct {
    Layer *layer;
    RowSource source;
    Walker walker;
} StoredStacks;

/* Free them even when loading fails. */
bool load_stacks(Session *session, int64_t layer_id, StoredStacks *stacks, Error *error);

/* Those of several layers, added up as if one thread had them all. Each layer's weights are multiplied by its scale. */
bool load_pooled_stacks(Session *session, const LayerIds *layers, StoredStacks *stacks, Error *error);
void stored_stacks_free(StoredStacks *stacks);

/* For each layer, what brings its weights to the finest unit that any of them was stored in. The caller frees them. */
bool find_weight_scales(Session *session, const LayerIds *layers, double **scales, double *finest, Error *error);

/* Gives the functions the names that comparisons use, which may make several one. */
bool use_stable_names(Session *session, int64_t layer_id, StoredStacks *stacks, Error *error);

/* The metric with this name, or else another spelling of it; or NO_INDEX. */
Index metric_named(const Layer *layer, Text name);

/* The stack or track with this id, or NO_INDEX. */
Index stored_record(const StoredStacks *stacks, RecordKind kind, int64_t id);

#endif
