/* Removes from a stored layer the secrets that an import of today would not have stored. */
#ifndef TSDB_SESSION_UPKEEP_SCRUB_H
#define TSDB_SESSION_UPKEEP_SCRUB_H

#include "session/session.h"

enum { FIRST_VERSION_WITHOUT_SECRETS = 3 };

/* Call it inside a transaction, on today's tables. The layer's name, run, source, options and tags stay as they are.
 * It turns on secure_delete and leaves it on. That cannot reach copies which earlier writes, made without it, left
 * in the unused parts of pages: only VACUUM does. */
bool scrub_layer(Session *session, int64_t layer_id, Error *error);

#endif
