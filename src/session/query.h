/* Running SQL. A query remembers its first failure, so callers check once, in query_finish. */
#ifndef TSDB_SESSION_QUERY_H
#define TSDB_SESSION_QUERY_H

#include "base/table.h"
#include "session/session.h"

typedef struct {
    Session *session;
    sqlite3_stmt *statement;
    bool has_row, done;
    Error error;
} Query;

/* Binds `parameters` to ?1, ?2 and so on, as far as the statement has them. Their text must outlive the query. */
Query query_start(Session *session, const char *sql, Cells parameters);

/* Takes over a statement that is already prepared. */
Query query_adopt(Session *session, sqlite3_stmt *statement);
bool query_next(Query *query);
bool query_finish(Query *query, Error *error);

/* Columns of the current row. Text lasts until the next row. With no row, or a NULL: NO_NUMBER, NAN and NO_TEXT. */
Cell query_cell(Query *query, int column);
int64_t query_integer(Query *query, int column);
double query_real(Query *query, int column);
Text query_text(Query *query, int column);

/* Moves up to `limit` more rows into the empty `table`, with the column names. */
void query_fill(Query *query, Table *table, Index limit);

/* Several statements, with no parameters. */
bool session_run(Session *session, const char *sql, Error *error);
bool session_execute(Session *session, const char *sql, Cells parameters, Error *error);

/* The first column of the first row, or NO_NUMBER. */
bool session_integer(Session *session, const char *sql, Cells parameters, int64_t *value, Error *error);

/* The same as text, added to `out`. */
bool session_text(Session *session, const char *sql, Cells parameters, Buffer *out, Error *error);
bool session_table(Session *session, const char *sql, Cells parameters, Table *table, Error *error);

#endif
