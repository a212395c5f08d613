/* The order of runs. A run gets its place when its first layer arrives, and keeps it while it has any. */
#ifndef TSDB_SESSION_PLACING_HISTORY_H
#define TSDB_SESSION_PLACING_HISTORY_H

#include "base/table.h"
#include "session/session.h"

/* Fills the empty table with the name of each run, oldest first. */
bool history_runs(Session *session, Table *runs, Error *error);

/* Inside a transaction: the run's place. A new run gets one just before the run `successor`, or last if that is
 * NO_TEXT. */
bool history_place(Session *session, Text run, Text successor, int64_t *place, Error *error);

/* For runs that are about to arrive in this order, gives each the next one that the session has already, or NO_TEXT. */
bool history_find_successors(Session *session, const Text *runs, Index count, Text *successors, Error *error);

#endif
