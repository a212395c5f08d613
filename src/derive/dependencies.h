/* What a launch or a blocking call had to wait for. Launches must be sorted by track and start. */
#ifndef TSDB_DERIVE_DEPENDENCIES_H
#define TSDB_DERIVE_DEPENDENCIES_H

#include "derive/selection.h"

/* A copy call that takes this long was blocked. A launch that starts within this of its cue only took its usual time.
 */
enum { NOTABLE_WAIT_NS = 30000 };

/* A launch that starts this long after its causes waited for something that the capture lacks. */
enum { UNRECORDED_NS = 1000000 };

/* The launch whose end something waited for, as the trace records or implies it. NO_INDEX where it records that there
 * was none. */
typedef struct {
    Index waiter, launch;
} Await;

typedef VECTOR(Await) Awaits;

typedef struct {
    const Layer *layer;
    Indexes by_end;   /* The launches that have a start and a length. */
    Awaits launches;  /* By launch. */
    Awaits calls;     /* By interval. */
    bool has_records; /* Of what streams waited for. */
} Dependencies;

void dependencies_find(const Layer *layer, Dependencies *dependencies);
void dependencies_free(Dependencies *dependencies);

/* The last launch to end at or before `time_ns` on any stream, or NO_INDEX. */
Index last_launch_to_end(const Dependencies *dependencies, int64_t time_ns);

/* Of those of this waiter, which lie side by side, the last to end; or NULL. */
const Await *await_of(const Awaits *awaits, Index waiter);

/* queues.c: each adds what the trace only implies. `by_end` must be in order. */
void guess_stream_waits(Dependencies *dependencies);
void find_full_queues(Dependencies *dependencies);

/* Whether the launch is a copy whose call blocked until it had begun. */
bool is_blocking_copy(const Layer *layer, const Launch *launch);

#endif
