/* Reading the rows of a capture that is a database, with errors that name the table, the row and the column. */
#ifndef TSDB_IMPORT_DATABASES_ROWS_H
#define TSDB_IMPORT_DATABASES_ROWS_H

#include <sqlite3.h>

#include "import/format.h"

/* The first value that is wrong damages the row, and the rest of its values then read as they may. */
typedef struct {
    Reading *reading;
    sqlite3_stmt *statement;
    const char *table;
    bool is_damaged;
} DatabaseRow;

typedef void (*RowHandler)(void *context, DatabaseRow *row);

bool has_table(sqlite3 *database, const char *table);
bool has_column(sqlite3 *database, const char *table, const char *column);

/* Hands each row of `select` to `handle`; its first column is the rowid in `table`. A table that is not there has no
 * rows. A handler must look at is_damaged before it changes anything. */
bool each_row(Reading *reading, const char *table, const char *select, RowHandler handle, void *context);

/* The first gives NO_NUMBER for NULL, where the second is damaged. */
int64_t row_optional(DatabaseRow *row, int column);
int64_t row_integer(DatabaseRow *row, int column);
int64_t row_time(DatabaseRow *row, int column);
Text row_text(DatabaseRow *row, int column);

/* From a start, and the end in the next column. */
Span row_span(DatabaseRow *row, int column);

/* A table of strings. Only those that are asked for are read, since the rest may hold secrets. Zero-initialise it. */
typedef struct {
    sqlite3_stmt *lookup;
    Interner ids;
    VECTOR(StringId) found;
} Strings;

/* `select` gives the text of the id ?1. */
bool strings_open(Strings *strings, Reading *reading, const char *select);
void strings_close(Strings *strings);

/* The string whose id is in the column; 0 for NULL. */
StringId row_string(DatabaseRow *row, int column, Strings *strings);

#endif
