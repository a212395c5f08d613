/* Completes a layer that a reader has filled, whatever its format. Nothing here costs more than n log n. */
#ifndef TSDB_DERIVE_DERIVE_H
#define TSDB_DERIVE_DERIVE_H

#include "layer/layer.h"

/* Completes the single events: after this, they do not change. */
void derive_events(Layer *layer);

/* Derives all the rest, unless that has been done. */
void derive_all_totals(Layer *layer);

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

/* Sums up labels, ops, modules and op-kernel pairs. */
void derive_totals(Layer *layer);

/* Sums up samples, and gives stacks their metrics. */
void derive_weights(Layer *layer);

/* What the summary views of spans select from. A stored layer can be loaded for this. */
void derive_span_summaries(Layer *layer);

/* The parts of that. */
void derive_coverage(Layer *layer);
void derive_launch_totals(Layer *layer);
void derive_collectives(Layer *layer);

/* Derives all that explains a trace's time, from a layer that is attributed. A stored layer can be loaded for this. */
void derive_explanations(Layer *layer);

/* Raise it when that or derive_span_summaries changes, so that upgrades fill in older layers. */
enum { EXPLANATIONS_EDITION = 1 };

/* The parts of that. */
void derive_call_groups(Layer *layer);
void derive_code_totals(Layer *layer);
void derive_op_variants(Layer *layer);
void derive_gaps(Layer *layer);
void derive_waits(Layer *layer);
void derive_critical_path(Layer *layer);

#endif
