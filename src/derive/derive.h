/* Completes a layer that a reader has filled, whatever its format. Nothing here costs more than n log n. */
#ifndef TSDB_DERIVE_DERIVE_H
#define TSDB_DERIVE_DERIVE_H

#include "layer/layer.h"

/* Runs the steps below, in this order. */
void derive_layer(Layer *layer);

/* Sorts the intervals by track and start, and gives each its parent, enclosing op, depth and self time. */
void derive_nesting(Layer *layer);

/* Puts each track's intervals together, as the writer needs them, when the reader gave them depths and no parents. */
void group_by_track(Layer *layer);

/* Sorts the launches, and gives each its call, op and step. */
void derive_attribution(Layer *layer);

/* Charges launches under a backward op to the forward op that it differentiates. */
void derive_forward_ops(Layer *layer);

/* Sums up labels, ops, modules and op-kernel pairs. */
void derive_totals(Layer *layer);

/* Sums up samples, and gives stacks their metrics. */
void derive_weights(Layer *layer);

/* For each sorted interval, the innermost one on its track that holds it whole and whose role `counts`.
 * The caller frees the array. */
Index *find_enclosing(const Layer *layer, bool (*counts)(Role role));

/* For each sorted interval, its duration less the union of those that name it in `parents` and whose role `counts`.
 * The caller frees the array. */
int64_t *find_self_times(const Layer *layer, const Index *parents, bool (*counts)(Role role));

#endif
