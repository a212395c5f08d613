/* Reading an older session as it lies. Temporary tables and views, which SQLite looks at before the file's,
 * give it today's shape for one connection. */
#ifndef TSDB_SESSION_OVERLAY_H
#define TSDB_SESSION_OVERLAY_H

#include "session/session.h"

/* Inside the read's transaction. Does nothing for a session that is up to date. Adds to session->news. */
bool overlay_session(Session *session, int version, Error *error);

#endif
