/* Where a new layer goes: whether it is there already, what it replaces, and its name and repeat. */
#ifndef TSDB_SESSION_PLACING_PLACEMENT_H
#define TSDB_SESSION_PLACING_PLACEMENT_H

#include "base/interner.h"
#include "session/session.h"

/* Readers are numbered as format versions are. The view _revisions says what each version changed. */
enum { READER_VERSION = 3 };

/* What is known of a layer before it enters a session. Missing texts are NO_TEXT, and missing numbers NO_NUMBER. */
typedef struct {
    Text name;
    bool name_is_fixed; /* If it is taken, fail instead of adding -2, -3 and so on. */
    bool replace, wants_summary, has_events;
    const Interner *spared; /* Ids of layers that `replace` must leave. May be NULL. */
    Text run, successor;    /* As history_place takes them. */
    int64_t repeat, rank, target_pid;
    int64_t former_repeat; /* If there is no `repeat`, this one is kept while it is free. */
    bool has_companions;   /* Other layers keep that repeat too, so it comes before its folder's. */
    Text recent_repeats;   /* JSON array: those that this import has just given to the same folder. */
    int64_t reader_version, derived_version;
    Text format, source, source_path, content_hash, options, recording, table_names;
} Placement;

typedef enum {
    PLACED_NEW,
    PLACED_ALREADY_THERE,
    PLACED_STALE_BUT_EDITED, /* Also there already: a refresh would lose what its user changed. */
    PLACED_REPLACED,
    PLACED_REFRESHED, /* An older reader had taken the same capture. */
    PLACED_FILLED_IN, /* It was a summary of the same capture. */
} PlacedAs;

/* Zero-initialise it. */
typedef struct {
    PlacedAs as;
    int64_t id; /* NO_NUMBER for a new layer. */
    int64_t repeat, history_place;
    Buffer name, run; /* The run is empty if there is none. */
    bool is_summary;
} Placed;

static inline bool is_already_there(const Placed *placed) {
    return placed->as == PLACED_ALREADY_THERE || placed->as == PLACED_STALE_BUT_EDITED;
}

/* Inside a transaction: finds the same import if it is there, or else chooses the name, run and repeat.
 * A layer that gives way is emptied, but keeps its row of `layers` and its tags for the new one. */
bool place_layer(Session *session, Placement placement, Placed *placed, Error *error);
void placed_free(Placed *placed);

static inline Text placed_run(const Placed *placed) {
    return placed->run.length ? buffer_text(&placed->run) : NO_TEXT;
}

#endif
