/* Deriving parts of a stored layer again, from its own rows. Both run inside a transaction. */
#ifndef TSDB_SESSION_REDERIVE_H
#define TSDB_SESSION_REDERIVE_H

#include "session/session.h"

/* Gives the layers that an earlier tsdb imported today's explanations. */
bool explain_older_layers(Session *session, Error *error);

/* Counts all of a layer's totals again, after rows were deleted by hand. */
bool recount_layer(Session *session, int64_t layer_id, Error *error);

#endif
