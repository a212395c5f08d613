/* When tsdb comes to need a name that a user has taken, the user's object is kept under another. */
#ifndef TSDB_SESSION_UPKEEP_MAKE_WAY_H
#define TSDB_SESSION_UPKEEP_MAKE_WAY_H

#include "session/session.h"

/* What is added to the user's name. */
#define USERS_SUFFIX "_user"

/* Inside a transaction. Each does nothing if the name is free, and otherwise adds a line to session->news.
 * The user's views and triggers follow the change. */
bool make_way_for_object(Session *session, const char *name, Error *error);
bool make_way_for_column(Session *session, const char *table, const char *column, Error *error);

#endif
