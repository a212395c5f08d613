/* What derive/ sums up of a layer's records. Summary views rest on these, so a layer can do without its single events.
 * schema/tables.sql documents their fields. */
#ifndef TSDB_LAYER_TOTALS_H
#define TSDB_LAYER_TOTALS_H

#include "layer/records.h"

/* The totals of one op name or module name. */
typedef struct {
    StringId name, category, module_path, input_shapes;
    int64_t calls, cpu_ns, self_cpu_ns, gpu_ns, total_gpu_ns;
} Scope;

typedef VECTOR(Scope) Scopes;

typedef struct {
    Index op;
    StringId kernel_name;
    int64_t launches, gpu_ns;
} OpKernel;

/* The calls of one op with the same input shapes and types. */
typedef struct {
    StringId name, input_shapes, input_types;
    int64_t calls, self_cpu_ns, gpu_ns, flops;
} OpVariant;

typedef enum { COST_KERNEL, COST_OP_GPU, COST_OP_CPU, COST_INTERVAL, COST_MODULE, COST_FRAME } CostKind;

typedef struct {
    int64_t calls, total_ns, median_ns;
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

typedef enum { PATH_COMPUTE, PATH_COMMUNICATION, PATH_MEMORY, PATH_LAUNCH_GAP, PATH_HOST, PATH_INPUT } PathCategory;

extern const char *const path_category_names[];

/* One stretch of the critical path. */
typedef struct {
    int64_t start_ns, end_ns;
    PathCategory category;
    StringId name;
} PathStretch;

/* The time on the critical path of one step, category and name. */
typedef struct {
    Index step;
    PathCategory category;
    StringId name;
    int64_t duration_ns;
} PathTotal;

/* Lengths of time: how many, their sum and the longest. */
typedef struct {
    int64_t count, total_ns, max_ns;
    double rough_total_ns; /* For when the other has stopped at the largest integer. */
} Lengths;

static inline void count_length(Lengths *lengths, int64_t ns) {
    lengths->count++;
    add_to(&lengths->total_ns, ns);
    lengths->rough_total_ns += (double)ns;
    lengths->max_ns = larger(lengths->max_ns, ns);
}

/* Spans that are taken in order of start. Zero-initialise it. */
typedef struct {
    int64_t count, covered_ns, first_ns, reach_ns;
    bool has_times;
} Coverage;

static inline void cover_span(Coverage *coverage, int64_t start_ns, int64_t duration_ns) {
    coverage->count++;
    if (start_ns == NO_NUMBER)
        return;
    if (!coverage->has_times)
        coverage->first_ns = coverage->reach_ns = start_ns;
    coverage->has_times = true;
    add_to(&coverage->covered_ns, cover(&coverage->reach_ns, start_ns, start_ns + duration_ns));
}

typedef struct {
    Lengths spans;
    Coverage outermost;
} TrackTotal;

typedef enum {
    PART_ALL,
    PART_IN_STEPS,
    PART_KERNELS,
    PART_COMPUTE,
    PART_COMMUNICATION,
    PART_MEMORY,
    PART_COUNT
} DevicePart;

typedef struct {
    StringId device;
    Coverage parts[PART_COUNT];
} DeviceTotal;

typedef enum { CAUSE_HOST, CAUSE_LAUNCH, CAUSE_OTHER, CAUSE_COUNT } GapCause;

typedef struct {
    StringId device, stream;
    Coverage launches;
    int64_t idle_ns[CAUSE_COUNT];
} StreamTotal;

typedef struct {
    Index interval;
    int64_t launches, gpu_busy_ns, end_ns;
    StringId device; /* The one that `on_device` is of. */
    Coverage on_device;
} StepTotal;

typedef struct {
    StringId name;
    Role kind;
    Lengths launches, sized;
    int64_t bytes;
    double median_ns;
} KernelTotal;

typedef struct {
    Method method;
    StringId op_name, input_shapes, forward_op_name;
} AttributionKey;

typedef struct {
    AttributionKey key;
    Lengths launches, delays;
} AttributionTotal;

typedef struct {
    Index launch;
    StringId name, op_name, process_group, sequence, group_size;
    int64_t bytes, largest_bytes;
} Collective;

/* A stretch between two launches in which their device ran nothing. */
typedef struct {
    Index before, after, host_op;
    GapCause cause;
} Gap;

typedef struct {
    StringId device, host_op;
    GapCause cause;
    Lengths gaps;
} GapTotal;

/* Calls that blocked until the GPU had caught up. */
typedef struct {
    Index step;
    StringId call, op_name, frame;
    Lengths calls;
} WaitTotal;

#endif
