/* Running SQL. A query remembers its first failure, so callers check once, in query_finish. */
#ifndef TSDB_SESSION_SQL_QUERY_H
#define TSDB_SESSION_SQL_QUERY_H

#include "base/table.h"
#include "session/session.h"

typedef struct {
    Session *session;
    sqlite3_stmt *statement;
    bool has_row, done, is_reusable;
    Error error;
} Query;

/* Binds `parameters` to ?1, ?2 and so on, as far as the statement has them. Their text must outlive the query. */
Query query_start(Session *session, const char *sql, Cells parameters);

/* Takes over a statement that is already prepared. */
Query query_adopt(Session *session, sqlite3_stmt *statement);

/* For a statement that runs many times: sets parameter `index`, counted from 1, and then runs it to its end. */
void query_bind(Query *query, int index, Cell cell);
void query_bind_column(Query *query, int index, const Query *row, int column);
void query_run_again(Query *query);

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
/* The same for SQL that is made as by sqlite3_mprintf, whose %w and %Q quote names and text. */
bool session_runf(Session *session, Error *error, const char *format, ...);

/* Adds to SQL that is being put together, likewise. */
void sql_add(Buffer *sql, const char *format, ...);

/* Adds an integer, a text or NULL as SQL would have it written. */
void sql_add_literal(Buffer *sql, Cell value);

/* One statement. */
bool session_execute(Session *session, const char *sql, Cells parameters, Error *error);

/* The first column of the first row, or NO_NUMBER. */
bool session_integer(Session *session, const char *sql, Cells parameters, int64_t *value, Error *error);

/* The same as text, added to `out`. */
bool session_text(Session *session, const char *sql, Cells parameters, Buffer *out, Error *error);
bool session_table(Session *session, const char *sql, Cells parameters, Table *table, Error *error);

#endif
