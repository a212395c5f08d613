/* Taking layers out of a session. */
#ifndef TSDB_SESSION_UPKEEP_REMOVAL_H
#define TSDB_SESSION_UPKEEP_REMOVAL_H

#include "session/catalog.h"

/* Inside a transaction. */
bool remove_layers(Session *session, const LayerIds *ids, Error *error);

/* Inside a transaction: deletes all of a layer but its row of `layers` and its tags. */
bool empty_layer(Session *session, int64_t id, Error *error);

/* Whether that would lose something that a user did: rows deleted by hand, or values in columns of their own. */
bool layer_is_edited(Session *session, int64_t id, bool *is_edited, Error *error);

/* A generous estimate of the free space that this takes for a moment, for the journal. */
bool room_to_remove(Session *session, const LayerIds *ids, int64_t *bytes, Error *error);

#endif
