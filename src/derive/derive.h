/* Completes a layer that a reader has filled, whatever its format. Nothing here costs more than n log n. */
#ifndef TSDB_DERIVE_DERIVE_H
#define TSDB_DERIVE_DERIVE_H

#include "base/pool.h"
#include "derive/derivations.h"

/* Links the layer unless that is done: orders and nests its intervals, and ties its launches to them. Then runs the
 * derivations. */
void derive_layer(Layer *layer, int threads);

/* The same in three calls, between which other threads work, so that rows can be written meanwhile. After the first,
 * the layer's tracks, points, arguments and strings may be read; after the second, its spans too; after the third, all.
 * The second drops most flows, to make room.
 */
void start_deriving(Layer *layer, int threads);
void await_links(Layer *layer);
void finish_deriving(Layer *layer);

/* In place of the last one or two, for a layer that is no longer wanted. Harmless for any other. */
void abandon_deriving(Layer *layer);

/* In place of linking, for a layer that was loaded or narrowed: its records keep their order, and its
 * launches their calls and ops. With `keeps_steps`, its steps stay those that it has. */
void derive_links_again(Layer *layer, bool keeps_steps);

/* The parts of linking follow. */

/* Sorts the intervals by track and start. */
void sort_intervals(Layer *layer);

/* Gives each sorted interval its parent, enclosing op, depth and self time. */
void derive_nesting(Layer *layer);

/* Puts each track's intervals together, as the writer needs them, when the reader gave them depths and no parents. */
void group_by_track(Layer *layer);

/* Sorts the launches, and gives each its call and op. */
void derive_attribution(Layer *layer);

/* Before deriving: makes the spans that match the GLOB the steps. False if none on a thread does. */
bool set_step_pattern(Layer *layer, const char *pattern);

/* Fills Layer.steps, once the launches have their calls. */
void choose_steps(Layer *layer);

/* A launch belongs to the step that was running in its process when it was called. */
void assign_steps(Layer *layer);

/* For each interval under a backward op, the forward op that it differentiates. NULL with no such flows. The caller
 * frees it. */
Index *find_forward_ops(const Layer *layer);

/* Charges launches under a backward op to the forward op that it differentiates. */
void derive_forward_ops(Layer *layer);

/* Takes that back for forward ops that a checkpoint runs again. */
void drop_recomputation(Layer *layer);

#endif
