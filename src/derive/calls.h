/* Calls that are alike, for the rates of ops and for comparisons. */
#ifndef TSDB_DERIVE_CALLS_H
#define TSDB_DERIVE_CALLS_H

#include "layer/layer.h"

/* The calls of one op with the same input shapes and types. */
typedef struct {
    StringId name, input_shapes, input_types;
    int64_t calls, self_cpu_ns, gpu_ns, flops, bytes;
    const char *precision, *obstacle; /* As in OpWork. */
} OpVariant;

typedef enum { COST_KERNEL, COST_OP_GPU, COST_OP_CPU, COST_INTERVAL, COST_MODULE, COST_FRAME } CostKind;

typedef struct {
    int64_t calls, total_ns, median_ns, trimmed_ns;
} CallTotal;

/* What makes calls alike. */
typedef struct {
    CostKind kind;
    uint32_t is_echo; /* Wide, since keys are compared as bytes. */
    StringId pid, name, input_shapes, input_types, caller, direction;
} CallKey;

typedef struct {
    CallKey key;
    bool has_short_call; /* One that is no step, and lasts under half the capture. */
    CallTotal all, in_steps;
} CallGroup;

typedef VECTOR(OpVariant) OpVariants;
typedef VECTOR(CallGroup) CallGroups;

/* The caller frees what these return. */
OpVariants find_op_variants(const Layer *layer);
CallGroups find_call_groups(Layer *layer);

#endif
