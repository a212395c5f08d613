/* What tsdb's own tables are in some format version, as SQLite's catalogue tells it of an empty session.
 * A session's catalogue cannot serve: users add to it, and drop from it. */
#ifndef TSDB_SESSION_SQL_MODEL_H
#define TSDB_SESSION_SQL_MODEL_H

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    char *name;
    char *initial; /* Its default, as SQL. */
    Index target;  /* The table whose ids it holds, which for the column id is its own; or NO_INDEX. */
    bool is_required;
} ModelColumn;

static inline bool column_is_reference(const ModelColumn *column) {
    return column->target != NO_INDEX && strcmp(column->name, "id") != 0;
}

typedef struct {
    char *name, *sql;
} ModelIndex;

typedef struct {
    char *name, *sql;
    VECTOR(ModelColumn) columns; /* The stored ones. */
    VECTOR(ModelIndex) indexes;
    /* The SQL condition for the rows of layer ?1; NULL for `layers`, and for tables about the session itself. */
    const char *filter;
} ModelTable;

/* A table comes after those that it refers to. */
typedef VECTOR(ModelTable) Model;

/* The format version of this build, which is the number of migrations. */
int schema_version(void);

/* The SQL that takes a session from the version before to this one. */
const char *migration_to(int version);

/* Each version is built once and kept until the process ends, so callers share its tables: do not change them, and call
 * this from one thread only. model_free only empties the caller's handle. */
bool model_load(int version, Model *model, Error *error);
void model_free(Model *model);

/* The SQL condition for the rows of layer ?1, in a table that holds some. */
const char *layer_filter(const char *table);

/* Both ignore case, as SQLite does, and give NULL for what is not there. `table` may be NULL. */
const ModelTable *model_table(const Model *model, const char *name);
const ModelColumn *model_column(const ModelTable *table, const char *name);

#endif
