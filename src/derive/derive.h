/* Completes a layer that a reader has filled, whatever its format. Nothing here costs more than n log n. */
#ifndef TSDB_DERIVE_DERIVE_H
#define TSDB_DERIVE_DERIVE_H

#include "base/pool.h"
#include "layer/layer.h"

/* Runs the four stages below, in this order. They are apart so that rows can be written meanwhile. */
void derive_layer(Layer *layer, int threads);

/* Orders and nests the intervals, which do not change after that. */
void derive_intervals(Layer *layer);

/* Orders the launches and ties them to intervals. They do not change after that either. */
void derive_launches(Layer *layer);

/* Does all that adds strings, since that may move the others. */
void derive_names(Layer *layer);

/* Adds the totals, and changes no event and no string. */
void derive_sums(Layer *layer, int threads);

/* A stage or a part, for a pool to run. */
typedef struct {
    Task task;
    void (*derive)(Layer *layer);
    Layer *layer;
} DeriveTask;

DeriveTask derive_task(void (*derive)(Layer *layer), Layer *layer);

/* What a stored layer is loaded for. It has been through the first two stages, and these follow derive_names. */
void derive_span_summaries(Layer *layer);
void derive_explanations(Layer *layer);

/* The format version in which the rules last changed. Upgrades derive older layers again, and the view _revisions
 * says what that means for summaries, which cannot be. */
enum { RULES_VERSION = 2 };

/* The critical path's name for time in no op. */
#define BETWEEN_OPS "(between ops)"

/* The parts of the stages follow. */

/* Sorts the intervals by track and start, and gives each its parent, enclosing op, depth and self time. */
void derive_nesting(Layer *layer);

/* Puts each track's intervals together, as the writer needs them, when the reader gave them depths and no parents. */
void group_by_track(Layer *layer);

/* Sorts the launches, and gives each its call, op and step. */
void derive_attribution(Layer *layer);

/* Charges launches under a backward op to the forward op that it differentiates. */
void derive_forward_ops(Layer *layer);

/* Takes that back for forward ops that a checkpoint runs again. */
void drop_recomputation(Layer *layer);

/* Sums up samples, and gives stacks their metrics. */
void derive_weights(Layer *layer);
void derive_collectives(Layer *layer);

/* Sums up labels, ops, modules and op-kernel pairs. */
void derive_totals(Layer *layer);
void derive_coverage(Layer *layer);
void derive_launch_totals(Layer *layer);
void derive_call_groups(Layer *layer);
void derive_code_totals(Layer *layer);
void derive_op_variants(Layer *layer);
void derive_gaps(Layer *layer);
void derive_waits(Layer *layer);
void derive_critical_path(Layer *layer);

#endif
