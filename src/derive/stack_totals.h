/* What each function weighs in a layer's stacks, and the heaviest chain of calls. */
#ifndef TSDB_DERIVE_STACK_TOTALS_H
#define TSDB_DERIVE_STACK_TOTALS_H

#include "layer/walker.h"

typedef struct {
    Index stack;
    int64_t amount;
} StackWeight;

typedef VECTOR(StackWeight) StackWeights;

typedef struct {
    int64_t self, total; /* A stack counts once towards the total, however often it recurses. */
    double depths;       /* Of its outermost call in each stack, times the stack's weight. */
    Index stacks;        /* How many weights had been gone through when it was last seen: 0 if never. */
} FunctionTotal;

typedef struct {
    Index function;
    int64_t total;
} HotCall;

typedef VECTOR(HotCall) HotPath;

/* The caller frees what these return. */

/* Summed over the threads, in the order of the stacks. */
StackWeights weights_in(const Layer *layer, Index metric);

/* By function. */
FunctionTotal *find_function_totals(Walker *walker, const StackWeights *weights);

/* From the heaviest root to its heaviest callee, and so on while a tenth of the weight is left. */
HotPath find_hot_path(const Walker *walker, const StackWeights *weights);

#endif
