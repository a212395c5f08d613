#include "import/databases/rows.h"

#include <inttypes.h>

static bool has_rows(sqlite3 *database, const char *select, const char *first, const char *second) {
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, select, -1, &statement, NULL);
    sqlite3_bind_text(statement, 1, first, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, second, -1, SQLITE_STATIC);
    bool found = sqlite3_step(statement) == SQLITE_ROW;
    sqlite3_finalize(statement);
    return found;
}

bool has_table(sqlite3 *database, const char *table) {
    return has_rows(database, "SELECT 1 FROM sqlite_master WHERE name = ?1 AND type = ?2", table, "table");
}

bool has_column(sqlite3 *database, const char *table, const char *column) {
    return has_table(database, table) &&
           has_rows(database, "SELECT 1 FROM pragma_table_info(?1) WHERE name = ?2", table, column);
}

bool each_row(Reading *reading, const char *table, const char *select, RowHandler handle, void *context) {
    if (!has_table(reading->database, table))
        return true;
    DatabaseRow row = {.reading = reading, .table = table};
    if (sqlite3_prepare_v2(reading->database, select, -1, &row.statement, NULL) != SQLITE_OK)
        return fail(reading->error, "the table %.100s cannot be read: %.200s", table,
                    sqlite3_errmsg(reading->database));
    int status = SQLITE_DONE;
    bool ok = true;
    while (ok && (status = sqlite3_step(row.statement)) == SQLITE_ROW) {
        reading->layer->place = (Place){"row", sqlite3_column_int64(row.statement, 0)};
        row.is_damaged = false;
        handle(context, &row);
        ok = !row.is_damaged || salvage_damage(reading);
    }
    if (ok && status != SQLITE_DONE)
        ok = damaged(reading, 0, "the table %.100s is damaged: %.200s", table, sqlite3_errmsg(reading->database));
    sqlite3_finalize(row.statement);
    return ok;
}

/* The value itself is never quoted: it could be anything. */
static void damage_row(DatabaseRow *row, int column, const char *problem) {
    if (!row->is_damaged)
        error_set(row->reading->error, ERROR_DAMAGED, 0, "row %" PRId64 " of %.100s: %.100s %s",
                  row->reading->layer->place.number, row->table, sqlite3_column_name(row->statement, column), problem);
    row->is_damaged = true;
}

int64_t row_optional(DatabaseRow *row, int column) {
    sqlite3_value *value = sqlite3_column_value(row->statement, column);
    int type = sqlite3_value_type(value);
    if (type != SQLITE_INTEGER && type != SQLITE_NULL)
        damage_row(row, column, "is not a whole number");
    return type == SQLITE_INTEGER ? sqlite3_value_int64(value) : NO_NUMBER;
}

int64_t row_integer(DatabaseRow *row, int column) {
    int64_t number = row_optional(row, column);
    if (number == NO_NUMBER)
        damage_row(row, column, "is missing");
    return number == NO_NUMBER ? 0 : number;
}

int64_t row_time(DatabaseRow *row, int column) {
    int64_t time_ns = row_integer(row, column);
    if (llabs(time_ns) <= TIME_LIMIT_NS)
        return time_ns;
    damage_row(row, column, "is out of range");
    return 0;
}

static Text column_text(sqlite3_stmt *statement, int column) {
    const char *bytes = (const char *)sqlite3_column_text(statement, column);
    return (Text){bytes, (size_t)sqlite3_column_bytes(statement, column)};
}

Text row_text(DatabaseRow *row, int column) {
    return column_text(row->statement, column);
}

Span row_span(DatabaseRow *row, int column) {
    Span span = {.start_ns = row_time(row, column), .arguments = NO_ARGUMENTS};
    span.duration_ns = row_time(row, column + 1) - span.start_ns;
    if (span.duration_ns < 0 || span.duration_ns > TIME_LIMIT_NS)
        damage_row(row, column + 1, span.duration_ns < 0 ? "is before the start" : "is out of range");
    return span;
}

bool strings_open(Strings *strings, Reading *reading, const char *select) {
    return sqlite3_prepare_v2(reading->database, select, -1, &strings->lookup, NULL) == SQLITE_OK ||
           fail(reading->error, "the table of strings cannot be read: %.200s", sqlite3_errmsg(reading->database));
}

void strings_close(Strings *strings) {
    sqlite3_finalize(strings->lookup);
    interner_free(&strings->ids);
    free(strings->found.items);
    *strings = (Strings){0};
}

StringId row_string(DatabaseRow *row, int column, Strings *strings) {
    int64_t id = row_optional(row, column);
    if (id == NO_NUMBER)
        return 0;
    Index index = intern(&strings->ids, KEY(id));
    if (index >= strings->found.count) {
        sqlite3_bind_int64(strings->lookup, 1, id);
        Text text = sqlite3_step(strings->lookup) == SQLITE_ROW ? column_text(strings->lookup, 0) : NO_TEXT;
        /* Whole environments are stored with NULs between their variables, and no name has any. */
        PUSH(strings->found, layer_string(row->reading->layer, text_before(text, text_find_byte(text, 0))));
        sqlite3_reset(strings->lookup);
    }
    if (!strings->found.items[index])
        damage_row(row, column, "refers to a string that is not there");
    return strings->found.items[index];
}
