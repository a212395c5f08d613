/* Where a new layer goes: whether it is there already, what it replaces, and its name and repeat. */
#ifndef TSDB_SESSION_PLACEMENT_H
#define TSDB_SESSION_PLACEMENT_H

#include "base/interner.h"
#include "session/session.h"

/* What is known of a layer before it enters a session. Missing texts are NO_TEXT, and missing numbers NO_NUMBER. */
typedef struct {
    Text name;
    bool name_is_fixed; /* If it is taken, fail instead of adding -2, -3 and so on. */
    bool replace, is_summary;
    const Interner *spared; /* Ids of layers that `replace` must leave. May be NULL. */
    Text run;
    int64_t repeat, rank, target_pid;
    int64_t former_repeat; /* If there is no `repeat`, this one is kept while it is free. */
    Text format, source, source_path, content_hash, options, recording, table_names;
} Placement;

/* Zero-initialise it. */
typedef struct {
    int64_t id, repeat;
    Buffer name, run; /* The run is empty if there is none. */
    bool already_there, replaced;
} Placed;

/* Inside a transaction: finds the same import if it is there, or else chooses the name, run and repeat,
 * removing the layer that is to be replaced. */
bool place_layer(Session *session, Placement placement, Placed *placed, Error *error);
void placed_free(Placed *placed);

static inline Text placed_run(const Placed *placed) {
    return placed->run.length ? buffer_text(&placed->run) : NO_TEXT;
}

#endif
