/* An older session that is only read lacks the tables that summary views select from. Views stand in for those, and
 * derive a layer's rows when they are first asked for. */
#ifndef TSDB_SESSION_DEFERRED_H
#define TSDB_SESSION_DEFERRED_H

#include "session/model.h"
#include "session/session.h"

bool is_deferred(const ModelTable *table);

/* Once, before any of the next. The session must not move afterwards. */
bool start_deferring(Session *session, Error *error);
bool defer_table(Session *session, const ModelTable *table, Error *error);

#endif
