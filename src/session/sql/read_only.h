/* Running a user's SQL so that it cannot change the session, nor any other file. */
#ifndef TSDB_SESSION_SQL_READ_ONLY_H
#define TSDB_SESSION_SQL_READ_ONLY_H

#include "session/sql/query.h"

/* Prepares the first statement of *sql and moves past it. A comment alone gives a query with no statement. */
bool query_read_only(Session *session, const char **sql, Query *query, Error *error);

#endif
