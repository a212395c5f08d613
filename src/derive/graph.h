/* What every launch, and every piece of a thread's time, had to wait for. The critical path walks it backwards, and a
 * replay forwards. docs/explaining.md gives the rules. */
#ifndef TSDB_DERIVE_GRAPH_H
#define TSDB_DERIVE_GRAPH_H

#include "derive/dependencies.h"
#include "derive/stretches.h"

typedef enum {
    BY_CALL,   /* A launch's own call. */
    BY_STREAM, /* The launch before it. */
    BY_EVENT,  /* A launch on another stream. */
    BY_SYNC,   /* The launch that a synchronising call or a blocking copy waits for. */
    BY_QUEUE,  /* The launch that made room in a full queue. */
    BY_THREAD, /* The end of another thread's op. */
    BY_LOADER, /* A thread that waits for input. */
    CAUSE_KIND_COUNT
} CauseKind;

/* A moment of a launch, or else of a thread. It is never later than what it causes. */
typedef struct {
    int64_t time_ns;
    Index launch, track;
    CauseKind kind;
    Index waiter; /* The interval in which a thread waits for a launch; else NO_INDEX. */
} Cause;

typedef VECTOR(Cause) Causes;

typedef struct {
    const Layer *layer;
    Dependencies dependencies;
    Stretches work; /* The pieces of each thread: ops, calls, collectives, and waits for input. */
    Stretches inputs;
    Indexes finishes;         /* The edges of the work at which a thread left its last op, by process and time. */
    Index *loader_of_process; /* By the StringId of a pid: the thread that waits for input. */
    Indexes framework_waits;  /* Spans that wait for the GPU and are no calls, by their ends. */
    Indexes collectives;      /* Those on the CPU, likewise. */
    bool has_calls;
} Graph;

/* Of layer_span(layer, i). The critical path and replays run from the first start of these to their last end. */
static inline bool is_op_or_timed_launch(const Layer *layer, Index i) {
    const Span *span = layer_span(layer, i);
    return i < layer->intervals.count ? role_is_op(span_role(layer, span)) : span->start_ns != NO_NUMBER;
}

/* The launches must be sorted by track and start. */
void graph_build(const Layer *layer, Graph *graph);
void graph_free(Graph *graph);

/* Replaces `causes` with those of a launch that has a start. `by_ns` is that, or earlier for a walk that is past it. */
void find_launch_causes(const Graph *graph, Index index, int64_t by_ns, Causes *causes);

/* The latest, and of two the first; or NULL. */
const Cause *latest_cause(const Causes *causes);

typedef enum { CAUSE_HOST, CAUSE_LAUNCH, CAUSE_OTHER, CAUSE_COUNT } GapCause;

/* Why a device or stream ran nothing from `opened_ns` until the next launch: which of that launch's causes was yet to
 * come. */
GapCause gap_cause(const Layer *layer, int64_t opened_ns, const Launch *next);

/* What the piece of a thread that runs up to `by_ns` waits for, apart from the piece before it. A synchronising call
 * has a cause even if it did not have to wait: that is then no later than the piece's start. */
bool find_piece_cause(Graph *graph, Index track, Stretch piece, int64_t by_ns, Cause *cause);

/* Whether a launch that starts so long after all of its causes waited for something that the capture lacks. */
static inline bool is_unrecorded(bool has_calls, int64_t lag_ns) {
    return lag_ns >= (has_calls ? UNRECORDED_NS : NOTABLE_WAIT_NS);
}

/* Whether a launch was queued before the capture: it has no call, and comes before the first on its stream that has.
 * The caller frees the array. */
bool *find_queued_before(const Layer *layer);

#endif
