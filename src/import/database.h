/* A capture that is a SQLite file. It is never changed, and none of its views or triggers is run. */
#ifndef TSDB_IMPORT_DATABASE_H
#define TSDB_IMPORT_DATABASE_H

#include <sqlite3.h>

#include "base/input.h"

typedef struct {
    sqlite3 *db;
} Database;

bool is_database(Input *input);

/* Reads the input to its end, which gives it its hash. Close the database even when this fails. */
bool database_open(Database *database, const char *path, Input *input, Error *error);
void database_close(Database *database);

#endif
