/* Rows held in memory, on their way to being printed. Zero-initialise it, add the columns, then cells row by row. */
#ifndef TSDB_BASE_TABLE_H
#define TSDB_BASE_TABLE_H

#include "base/cell.h"
#include "base/interner.h"

typedef struct {
    VECTOR(Index) columns; /* Into `texts`. */
    VECTOR(Cell) cells;    /* A text cell holds its index in `texts`. */
    Interner texts;
} Table;

/* Both copy their text. */
void table_add_column(Table *table, Text name);
void table_add_columns(Table *table, const char *names); /* Separated by spaces. */
void table_add(Table *table, Cell cell);

/* Texts stay valid until the table changes. */
Text table_column(const Table *table, Index column);
Cell table_cell(const Table *table, Index row, Index column);
Index table_row_count(const Table *table);

/* The column must be there. */
Index table_column_named(const Table *table, Text name);

void table_free(Table *table);

#endif
