/* Taking layers out of a session. */
#ifndef TSDB_SESSION_REMOVAL_H
#define TSDB_SESSION_REMOVAL_H

#include "session/catalog.h"

/* Inside a transaction. */
bool remove_layers(Session *session, const LayerIds *ids, Error *error);

/* A generous estimate of the free space that this takes for a moment, for the journal. */
bool room_to_remove(Session *session, const LayerIds *ids, int64_t *bytes, Error *error);

#endif
