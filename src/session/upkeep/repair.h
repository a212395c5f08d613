/* Mending what edits by hand leave behind. It cannot bring back rows that were deleted. */
#ifndef TSDB_SESSION_UPKEEP_REPAIR_H
#define TSDB_SESSION_UPKEEP_REPAIR_H

#include "session/session.h"

/* Inside a transaction on a session opened for repair. Upgrades it too, and says what it did in session->news. */
bool session_repair(Session *session, Error *error);

/* Outside any transaction: makes a session that was restored from a dump shrink again when layers are removed. */
bool session_restore_layout(Session *session, Error *error);

#endif
