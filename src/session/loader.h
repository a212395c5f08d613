/* Reads a stored layer back into memory, as it was before its totals were derived. */
#ifndef TSDB_SESSION_LOADER_H
#define TSDB_SESSION_LOADER_H

#include "derive/derivations.h"
#include "session/session.h"

/* Fills the empty `layer` with these PART_s, and `source` with the ids of their rows. Rows that refer to missing ones
 * are left out. A summary has no events, but gets samples without times from its totals. Free both even when this
 * fails. */
bool load_layer(Session *session, int64_t layer_id, unsigned parts, Layer *layer, RowSource *source, Error *error);

#endif
