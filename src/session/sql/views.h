/* Giving a session the views of this build. They hold no data, so they can change without a new format version. */
#ifndef TSDB_SESSION_SQL_VIEWS_H
#define TSDB_SESSION_SQL_VIEWS_H

#include "session/session.h"

/* For a session of today's format version. False if they are another build's, or if one has been dropped. */
bool views_are_current(Session *session, bool *are_current, Error *error);

/* Inside a transaction: puts today's views in place of those that tsdb made before. */
bool views_create(Session *session, Error *error);

/* Inside a transaction: the same, unless the views are current, or are those of a later release. */
bool views_refresh(Session *session, Error *error);

#endif
