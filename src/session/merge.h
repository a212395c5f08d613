/* Copying layers from one session into another. */
#ifndef TSDB_SESSION_MERGE_H
#define TSDB_SESSION_MERGE_H

#include "session/session.h"

/* Inside a transaction on `into`: copies every layer of `from` that it lacks, and adds a line about each to `outcome`.
 * Layers are named and numbered as an import would. */
bool session_merge(Session *into, Session *from, bool as_summaries, Buffer *outcome, Error *error);

#endif
