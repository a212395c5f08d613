#include "base/table.h"

#include <assert.h>

void table_add_column(Table *table, Text name) {
    PUSH(table->columns, intern(&table->texts, name));
}

void table_add_columns(Table *table, const char *names) {
    for (Text rest = text_of(names); rest.length;)
        table_add_column(table, text_take_word(&rest));
}

void table_add(Table *table, Cell cell) {
    if (cell.type == CELL_TEXT)
        cell.integer = intern(&table->texts, cell.text);
    PUSH(table->cells, cell);
}

Text table_column(const Table *table, Index column) {
    return interner_key(&table->texts, table->columns.items[column]);
}

Cell table_cell(const Table *table, Index row, Index column) {
    assert(column < table->columns.count && row < table_row_count(table));
    Cell cell = table->cells.items[row * table->columns.count + column];
    return cell.type == CELL_TEXT ? cell_text(interner_key(&table->texts, (Index)cell.integer)) : cell;
}

Index table_row_count(const Table *table) {
    return table->columns.count ? table->cells.count / table->columns.count : 0;
}

Index table_column_named(const Table *table, Text name) {
    Index column = 0;
    while (column < table->columns.count && !text_equals(table_column(table, column), name))
        column++;
    assert(column < table->columns.count);
    return column;
}

void table_free(Table *table) {
    free(table->columns.items);
    free(table->cells.items);
    interner_free(&table->texts);
    *table = (Table){0};
}
