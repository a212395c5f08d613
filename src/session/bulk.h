/* Inserts many rows with one statement, which pulls them from memory through a virtual table.
 * That saves binding and restarting a statement for each row. */
#ifndef TSDB_SESSION_BULK_H
#define TSDB_SESSION_BULK_H

#include "base/table.h"
#include "session/session.h"

enum { MAX_BULK_COLUMNS = 32 };

typedef struct {
    Cell cells[MAX_BULK_COLUMNS];
    size_t count;
} Row;

static inline void put(Row *row, Cell cell) {
    row->cells[row->count++] = cell;
}

/* Puts the cells of row `index` in `row`, or none to leave it out. Their text must last until the next call. */
typedef void (*RowMaker)(void *context, Index index, Row *row);

/* `columns` are separated by commas. Rows take the ids that follow the table's highest. */
bool bulk_insert(Session *session, const char *table, Text columns, Index count, RowMaker make, void *context,
                 Error *error);

#endif
