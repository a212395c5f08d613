/* Inserts many rows with one statement, which pulls them from memory through a virtual table.
 * That saves binding and restarting a statement for each row. */
#ifndef TSDB_SESSION_BULK_H
#define TSDB_SESSION_BULK_H

#include "base/table.h"
#include "session/session.h"

enum { MAX_BULK_COLUMNS = 32 };

typedef struct {
    Cell cells[MAX_BULK_COLUMNS];
    const char *columns[MAX_BULK_COLUMNS];
    size_t count;
} Row;

static inline void put(Row *row, const char *column, Cell cell) {
    row->columns[row->count] = column;
    /* Member by member: copying a cell whole just after making it stalls the processor. */
    Cell *slot = &row->cells[row->count++];
    slot->type = cell.type;
    if (cell.type == CELL_TEXT)
        slot->text = (Text){cell.text.bytes, cell.text.length};
    else
        slot->integer = cell.integer;
}

/* Puts the cells of row `index` in `row`, or none to leave it out. Every row must have the same columns in the same
 * order. Their text must last until the next call. */
typedef void (*RowMaker)(void *context, Index index, Row *row);

typedef struct {
    const char *table;
    int64_t layer_id; /* For the column of that name; NO_NUMBER to leave it out. */
    int64_t first_id; /* Of row 0, which must then not be left out; NO_NUMBER to follow the highest. */
    Index count;
    RowMaker make;
    void *context;
} Bulk;

bool bulk_insert(Session *session, const Bulk *bulk, Error *error);

#endif
