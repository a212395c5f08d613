/* SQL functions that only `tsdb query` has. No view may use them. */
#ifndef TSDB_SESSION_SQL_FUNCTIONS_H
#define TSDB_SESSION_SQL_FUNCTIONS_H

#include "session/session.h"

/* median(X) averages the two middle values. percentile(X, P) is nearest-rank, for P from 0 to 100. Both skip NULLs. */
bool session_add_functions(Session *session, Error *error);

#endif
