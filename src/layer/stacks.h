/* One stack model for samples and stall reports. Distinct frames and distinct stacks are each kept once. */
#ifndef TSDB_LAYER_STACKS_H
#define TSDB_LAYER_STACKS_H

#include "layer/layer.h"

/* Frame indexes, innermost first. */
typedef VECTOR(Index) FrameList;

/* One with neither a symbol nor an address is called <unresolved>. */
Index layer_frame(Layer *layer, Frame frame);

/* A frame whose symbol was inlined into `callers`, which get its index. */
Index layer_inlined_frame(Layer *layer, Frame frame, InlinedCaller *callers, Index count);

/* Adds to `frames` the functions at one address, innermost first. The last has the module. */
void add_inlined_functions(Layer *layer, const Frame *functions, Index count, FrameList *frames);

Index layer_stack(Layer *layer, const Index *frames, Index count);

/* The metric of the time that threads were blocked, as perf names its event. */
#define OFF_CPU_METRIC "offcpu-time"

/* The metric of this name, which keeps the unit that it was first given. The first is the default unless the reader
 * sets Layer.default_metric. */
Index layer_metric(Layer *layer, Text name, Text unit);

/* Adds to what a thread's stack weighs in a metric, and returns that Weight. The amount may be negative. */
Index layer_weigh(Layer *layer, Index metric, Index track, Index stack, int64_t amount);

/* For a capture that has only totals: the weight's thread and stack were sampled `count` times. */
void add_untimed_samples(Layer *layer, const Weight *weight, int64_t count);

/* Whether every sum of the metric's weights stays exact with this amount among them. */
bool metric_has_room(const Layer *layer, Index metric, int64_t amount);

/* Copies stacks out of a scratch layer, so that only those that are used reach the session. */
typedef struct {
    const Layer *from;
    Layer *to;
    VECTOR(Index) copies; /* By the stack's index in `from`. The caller frees it. */
} StackCopier;

Index copy_stack(StackCopier *copier, Index stack);

Index stack_depth(const Layer *layer, Index stack);
Index stack_frame(const Layer *layer, Index stack, Index position);

/* The innermost frame past the stack's opening, or NO_INDEX. */
Index stack_leaf(const Layer *layer, Index stack);

#endif
