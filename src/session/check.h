/* Verifying a session: the file, its references, its views, and that its totals agree. */
#ifndef TSDB_SESSION_CHECK_H
#define TSDB_SESSION_CHECK_H

#include "base/table.h"
#include "session/session.h"

/* Fills the empty `problems` with a row (layer, problem) for each. Fails only if it could not look. */
bool session_check(Session *session, Table *problems, Error *error);

#endif
