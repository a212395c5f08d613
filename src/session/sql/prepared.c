#include "session/sql/prepared.h"

#include "base/text.h"

enum { MOST_KEPT = 32 };

static sqlite3_stmt *take_at(Prepared *prepared, Index index) {
    sqlite3_stmt *statement = prepared->items[index];
    for (prepared->count--; index < prepared->count; index++)
        prepared->items[index] = prepared->items[index + 1];
    return statement;
}

sqlite3_stmt *take_prepared(Prepared *prepared, const char *sql) {
    for (Index i = 0; i < prepared->count; i++) {
        Text known = text_of(sqlite3_sql(prepared->items[i]));
        if (strncmp(sql, known.bytes, known.length) == 0 && (!sql[known.length] || text_ends(known, ";")))
            return take_at(prepared, i);
    }
    return NULL;
}

void keep_prepared(Prepared *prepared, sqlite3_stmt *statement) {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    if (prepared->count == MOST_KEPT)
        sqlite3_finalize(take_at(prepared, 0));
    PUSH(*prepared, statement);
}

void prepared_free(Prepared *prepared) {
    for (Index i = 0; i < prepared->count; i++)
        sqlite3_finalize(prepared->items[i]);
    free(prepared->items);
    *prepared = (Prepared){0};
}
