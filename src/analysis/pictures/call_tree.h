/* Stacks merged into a tree, for flame graphs. It can hold both sides of a comparison. */
#ifndef TSDB_ANALYSIS_PICTURES_CALL_TREE_H
#define TSDB_ANALYSIS_PICTURES_CALL_TREE_H

#include "analysis/comparing/sides.h"
#include "analysis/contents.h"
#include "base/renaming.h"

typedef enum {
    TREE_STACKS,   /* Samples, or ms of stalls; or else a metric. */
    TREE_GPU,      /* ns of launches, under the ops that made them. */
    TREE_CPU,      /* ns of self time on threads. */
    TREE_ENCODERS, /* ns of Metal stages and xctrace intervals, which have no stacks: one level. */
    TREE_KIND_COUNT
} TreeKind;

typedef struct {
    Index parent, name; /* A parent comes before its children; roots have NO_INDEX. */
    double self[SIDE_COUNT];
} CallNode;

typedef struct {
    VECTOR(CallNode) nodes;
    const char *metric;      /* What TREE_STACKS is weighed in, or NULL. */
    const Renaming *kernels; /* Or NULL. */
    Interner names, keys;
    bool work_only;                 /* Leaves out what is marked as no work, which would dwarf the rest. */
    bool only_steps;                /* Counts only the spans inside steps, where a layer has steps. */
    bool is_for_comparing;          /* Stacks get the names that comparisons use. Spans always do. */
    bool with_modules, with_frames; /* Puts nn.Modules, and Python frames, above the ops of TREE_GPU. */
} CallTree;

bool has_tree(const Contents *layer, TreeKind kind);

/* Adds a layer's weights, times `scale`, to one side of the tree. Names are those of the view costs. */
bool call_tree_add(CallTree *tree, Session *session, int64_t layer_id, TreeKind kind, int side, double scale,
                   Error *error);

/* Adds a stack written root first with semicolons, to the base. */
void call_tree_add_stack(CallTree *tree, Text stack, double weight);

void call_tree_free(CallTree *tree);

#endif
