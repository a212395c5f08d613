/* The Stack rows of xperf's dump. They are matched to samples at the end, since they may come many rows later. */
#ifndef TSDB_IMPORT_ETW_XPERF_STACKS_H
#define TSDB_IMPORT_ETW_XPERF_STACKS_H

#include "layer/stacks.h"

/* Stack rows in a row with one time and thread, and rising numbers. */
typedef struct {
    int64_t time_ns, tid, first_number, line;
    Index stack;
    bool is_used;
} StackRows;

typedef struct {
    Layer *scratch; /* Holds every stack; only those of samples are copied to the layer. */
    VECTOR(StackRows) stacks;
    FrameList frames;      /* Of the last of `stacks`, while it grows. */
    uint64_t kernel_start; /* The lowest address of the kernel. */
} DumpStacks;

/* `rows` describes this one row, and `frame` is in the scratch layer. */
void add_stack_row(DumpStacks *dump, StackRows rows, Index frame);

/* Gives each sample its stack. Until then, a sample's `stack` holds its own frame in the scratch layer. */
void match_stacks(DumpStacks *dump, Layer *layer);

void dump_stacks_free(DumpStacks *dump);

#endif
