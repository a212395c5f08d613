/* Creating a session's tables and views, and migrating an older session's. */
#ifndef TSDB_SESSION_UPKEEP_UPGRADE_H
#define TSDB_SESSION_UPKEEP_UPGRADE_H

#include "session/session.h"

/* Inside a transaction: creates the schema if `version` is 0, and otherwise migrates what is older than this build.
 * What the user should hear of it goes to session->news. */
bool upgrade_session(Session *session, int version, Error *error);

/* Inside a transaction: records that the session has the format version of this build. */
bool mark_version(Session *session, Error *error);

#endif
