/* The compact records that a capture is reduced to. schema/tables.sql documents their fields.
 * A missing number is NO_NUMBER, a missing string 0, and a missing record NO_INDEX. */
#ifndef TSDB_LAYER_RECORDS_H
#define TSDB_LAYER_RECORDS_H

#include "base/memory.h"
#include "base/number.h"
#include "layer/roles.h"

typedef uint32_t StringId;

typedef enum { TRACK_THREAD, TRACK_GPU, TRACK_ASYNC, TRACK_OTHER, TRACK_KIND_COUNT } TrackKind;

extern const char *const track_kind_names[TRACK_KIND_COUNT];

typedef struct {
    TrackKind kind;
    StringId pid, tid; /* Stored as integers when they read as such. */
    StringId process_name, name, channel, state, table_name;
    uint32_t is_idle; /* It is no work. Wide, since tracks are compared as bytes. */
} Track;

/* A distinct category and name. */
typedef struct {
    StringId category, name;
    Role role;
} Label;

typedef struct {
    Index set;
    uint32_t values; /* An offset into Layer.argument_values. */
} Arguments;

#define NO_ARGUMENTS ((Arguments){NO_INDEX, 0})

typedef struct {
    StringId input_shapes, module_path;
    StringId input_types; /* Derived. */
} ArgumentSet;

typedef struct {
    int64_t start_ns, duration_ns;
    Index track, label;
    Arguments arguments;
} Span;

static inline int64_t span_end(const Span *span) {
    return span->start_ns + span->duration_ns;
}

/* Where an interval stands among the others, under the same index. */
typedef struct __attribute__((packed, aligned(4))) { /* Padding would add a fifth. */
    int64_t self_ns;
    Index parent, parent_op, depth;
} Nesting;

/* One turn of the program's loop. */
typedef struct {
    int64_t number;
    Index interval;
} Step;

/* An id that an interval carries, by which launches find it. */
typedef struct {
    int64_t id;
    Index interval;
    uint32_t scope; /* Ids are unique only within one, where a capture has several processes; else 0. */
} Link;

static inline int links_by_id(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(((const Link *)a)->id, ((const Link *)b)->id);
}

/* For a launch that a reader ties to its call or op by other means than an id. These are never stored. */
static inline int64_t made_up_id(Index number) {
    return INT64_MIN + 1 + number;
}

static inline bool is_captures_id(int64_t id) {
    return id > made_up_id(NO_INDEX);
}

/* The part of a launch that repeats. */
typedef struct {
    int64_t grid[3], block[3], bytes;
    StringId device, stream;
} LaunchShape;

typedef enum {
    BY_CORRELATION,
    OUTSIDE_OP,
    NO_LAUNCH_CALL,
    BY_EXTERNAL_ID,
    BY_TIME,
    BY_NAME,
    BY_FLOW,
    METHOD_COUNT
} Method;

extern const char *const method_names[METHOD_COUNT];

typedef struct {
    Span span; /* The start is NO_NUMBER when the times were lost. */
    int64_t correlation, external_id;
    Index shape;
    uint32_t scope; /* As a Link's. */
    Method
        method; /* A reader may set NO_LAUNCH_CALL, to rule out a guess; or BY_NAME or BY_FLOW, for its external id. */
    Index call, op, step, forward_op; /* Intervals. */
} Launch;

/* The interval that queued it: its call, or else its op. */
static inline Index launch_caller(const Launch *launch) {
    return launch->call != NO_INDEX ? launch->call : launch->op;
}

/* After intervals were dropped. `moved_to` has the new index of each, or NO_INDEX. */
static inline void move_launch_links(Launch *launch, const Index *moved_to) {
    Index *links[] = {&launch->call, &launch->op, &launch->step, &launch->forward_op};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        *links[i] = *links[i] == NO_INDEX ? NO_INDEX : moved_to[*links[i]];
}

/* An instant, a counter reading, or one end of a flow. */
typedef struct {
    int64_t time_ns;
    Index track, label;
    Arguments arguments;
    StringId id;
    char phase, scope;
} Point;

typedef VECTOR(Point) Points;

typedef struct {
    uint64_t address;
    uint32_t has_address, line;
    StringId module, symbol, file;
    uint32_t inlining; /* Tells apart frames that differ only in their inlined callers; else 0. */
} Frame;

typedef struct {
    Index frame, depth;
    StringId symbol, file;
    uint32_t line;
} InlinedCaller;

#define RUNNING "Running"

/* Has a weight unit, or else its amount is how many samples it counts as. */
typedef struct {
    int64_t
        time; /* Clock ticks where Layer.times_are_ticks, else nanoseconds. NO_NUMBER if the capture has no times. */
    int64_t amount;
    Index track, stack;
    StringId weight_unit;
    int32_t processor; /* Negative when unknown. */
    StringId state;    /* The thread's, if the capture says. Any but RUNNING makes the sample idle. */
} Sample;

static inline int samples_by_time(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(((const Sample *)a)->time, ((const Sample *)b)->time);
}

static inline int64_t sample_count(const Sample *sample) {
    return sample->weight_unit ? 1 : sample->amount;
}

typedef struct {
    StringId name, unit;
    int64_t magnitude;  /* Its weights summed without their signs. */
    int64_t base_total; /* In a profile of differences that says so, the total before; else 0. */
    bool is_sampled;    /* Its weights follow from single samples or stall reports. */
} Metric;

typedef struct {
    int64_t amount;
    Index metric, track, stack;
} Weight;

typedef enum { APP_FRAME, APP_MARKER, APP_SNAPSHOT, APP_EVENT_KIND_COUNT } AppEventKind;
extern const char *const app_event_names[APP_EVENT_KIND_COUNT];

typedef struct {
    int64_t qpc, frequency, core;
    AppEventKind kind;
    StringId pid, name;
} AppEvent;

typedef struct {
    int64_t integer;
    double real; /* Holds the total when `integer` is missing. */
    Index event;
    StringId counter;
} SnapshotValue;

typedef struct {
    int64_t number, rows, stages;
    double gpu_ms;
} CommandBuffer;

typedef struct {
    int64_t dispatches;
    StringId first_kernel, last_kernel;
} Encoder;

typedef struct {
    int64_t start_ns, duration_ns;
    Index command_buffer, stage, encoder, line;
} Stage;

typedef struct {
    int64_t start_ns, duration_ms;
    Index track, reports;
    StringId scheduling_group, logged_at;
} Stall;

typedef struct {
    int64_t line, duration_ms, weight_ms;
    Index stall, stack, kernel_stack;
    StringId logged_at;
} StallReport;

#endif
