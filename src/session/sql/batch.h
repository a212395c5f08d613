/* Runs independent queries on all cores, each thread with a connection of its own. */
#ifndef TSDB_SESSION_SQL_BATCH_H
#define TSDB_SESSION_SQL_BATCH_H

#include "base/table.h"
#include "session/session.h"

typedef struct {
    const char *sql;
    Index limit;    /* The most rows to take, or NO_INDEX. */
    Table *rows;    /* Empty. */
    bool *has_more; /* May be NULL. */
    Cells parameters;
} BatchQuery;

typedef VECTOR(BatchQuery) BatchQueries;

/* The rows of a costly view that several of the queries read, which are then found only once. */
typedef struct {
    const char *view, *column, *values; /* The last is a list in SQL. */
} SharedRows;

/* `session` must be open for reading: its lock is what keeps every connection on one snapshot. `shared` may be NULL. */
bool session_batch(Session *session, const BatchQueries *queries, const SharedRows *shared, Error *error);

#endif
