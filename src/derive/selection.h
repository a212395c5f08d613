/* Picking intervals by their labels, and finding how those that are picked nest. Intervals must be sorted. */
#ifndef TSDB_DERIVE_SELECTION_H
#define TSDB_DERIVE_SELECTION_H

#include "layer/layer.h"

typedef bool (*LabelTest)(const Layer *layer, const Label *label);

bool is_any_label(const Layer *layer, const Label *label);
bool is_op_label(const Layer *layer, const Label *label);
bool is_op_or_call_label(const Layer *layer, const Label *label);

/* The same without annotations, which only name a stretch of the program. */
bool is_real_op_or_call_label(const Layer *layer, const Label *label);

/* A Python frame of the user's program, or of a library other than PyTorch and Python's own. */
bool is_own_frame_label(const Layer *layer, const Label *label);

/* A collective that runs on the CPU, as gloo's and MPI's do. */
bool is_host_collective_label(const Layer *layer, const Label *label);

bool is_module_label(const Layer *layer, const Label *label);

/* What a label's totals go under. The class of "nn.Module: Linear_12" is Linear. */
typedef StringId (*LabelNaming)(Layer *layer, const Label *label);
StringId own_name(Layer *layer, const Label *label);
StringId class_name(Layer *layer, const Label *label);

/* The op's name; 0 for NO_INDEX, and for a step, which is around everything and so tells nothing apart. */
StringId caller_name(const Layer *layer, Index op);

/* That is no annotation; or NO_INDEX. */
Index outermost_op_around(const Layer *layer, Index interval);

bool has_label(const Layer *layer, LabelTest test);

/* The caller frees each of these arrays. */

/* For each label, whether it passes. */
bool *test_labels(const Layer *layer, LabelTest test);

/* For each interval, the innermost one on its track that holds it whole and `counts`. */
Index *find_enclosing(const Layer *layer, LabelTest counts);

/* For each interval, its duration less the union of those that name it in `parents` and `subtracts`. */
int64_t *find_self_times(const Layer *layer, const Index *parents, LabelTest subtracts);

/* For each op, its duration less the ops and launch calls inside it. */
int64_t *find_self_cpu_times(const Layer *layer);

typedef VECTOR(Index) Indexes;

/* The intervals that pass, in their order. */
Indexes select_intervals(const Layer *layer, LabelTest test);

/* Of `selected`, the last on `track` to start at or before `time_ns`, or NO_INDEX. */
Index last_to_start(const Layer *layer, const Indexes *selected, Index track, int64_t time_ns);

#endif
