/* Copying layers from one session into another. */
#ifndef TSDB_SESSION_UPKEEP_MERGE_H
#define TSDB_SESSION_UPKEEP_MERGE_H

#include "session/session.h"

typedef struct {
    bool as_summaries, replace;
} MergeOptions;

/* Inside a transaction on `into`: copies every layer of `from` that it lacks, and adds a line about each to `outcome`.
 * Layers are named, numbered and replaced as an import would, and runs keep their order. */
bool session_merge(Session *into, Session *from, MergeOptions options, Buffer *outcome, Error *error);

#endif
