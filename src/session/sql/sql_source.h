/* The SQL files that are built in: expanding their fragments, and splitting them into statements. */
#ifndef TSDB_SESSION_SQL_SQL_SOURCE_H
#define TSDB_SESSION_SQL_SQL_SOURCE_H

#include "session/sql/query.h"

/* Adds `source` with {name} or {name(argument; argument)} replaced by schema/fragments/name.sql, whose first line names
 * its parameters in the same way. Strings and comments are left alone. */
void add_expanded(Buffer *out, Text source);

/* Starts the one statement of a built-in file, which must exist. */
Query query_file(Session *session, const char *path, Cells parameters);

typedef struct {
    Text comments; /* The lines before it. */
    Text sql;      /* Without its semicolon. */
} Statement;

/* Zero-initialise it. */
typedef struct {
    Buffer text;
    VECTOR(Statement) list;
} Statements;

/* The statements of the built-in files whose paths start with `prefix`. */
void load_statements(const char *prefix, Statements *statements);
void statements_free(Statements *statements);

/* Runs each statement of those files with the same parameters. */
bool run_statements(Session *session, const char *prefix, Cells parameters, Error *error);

/* The value of the comment line "-- name: value", or NO_TEXT. */
Text statement_header(const Statement *statement, const char *name);

#endif
