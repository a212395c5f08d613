/* Statements that are kept for their next use. Preparing one on views can take a hundred times as long as running it.
 */
#ifndef TSDB_SESSION_SQL_PREPARED_H
#define TSDB_SESSION_SQL_PREPARED_H

#include <sqlite3.h>

#include "base/memory.h"

/* The one that was used longest ago comes first. Zero-initialise it. */
typedef VECTOR(sqlite3_stmt *) Prepared;

/* Takes out the statement that `sql` starts with; NULL if it is not there. */
sqlite3_stmt *take_prepared(Prepared *prepared, const char *sql);
void keep_prepared(Prepared *prepared, sqlite3_stmt *statement);
void prepared_free(Prepared *prepared);

#endif
