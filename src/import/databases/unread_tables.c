#include "import/databases/unread_tables.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>

static int remember_table(void *tables, int action, const char *table, const char *column, const char *database,
                          const char *view) {
    (void)column, (void)database, (void)view;
    if (action == SQLITE_READ)
        intern(tables, text_of(table));
    return SQLITE_OK;
}

static bool matches_any(const char *patterns, const char *name) {
    bool found = false;
    for (Text rest = text_of(patterns); !found && rest.length;) {
        char *pattern = copy_text(text_take_word(&rest));
        found = sqlite3_strglob(pattern, name) == 0;
        free(pattern);
    }
    return found;
}

static int64_t count_rows(sqlite3 *database, const char *table) {
    char *sql = sqlite3_mprintf("SELECT count(*) FROM \"%w\"", table);
    sqlite3_stmt *count = NULL;
    int64_t rows =
        sql && sqlite3_prepare_v2(database, sql, -1, &count, NULL) == SQLITE_OK && sqlite3_step(count) == SQLITE_ROW
            ? sqlite3_column_int64(count, 0)
            : 0;
    sqlite3_finalize(count);
    sqlite3_free(sql);
    return rows;
}

bool read_and_note_unread_tables(Reading *reading, bool (*read)(Reading *reading), const char *bookkeeping) {
    Interner seen = {0};
    sqlite3_set_authorizer(reading->database, remember_table, &seen);
    bool ok = read(reading);
    sqlite3_set_authorizer(reading->database, NULL, NULL);
    sqlite3_stmt *table = NULL;
    Buffer names = {0};
    int64_t all_rows = 0;
    if (ok)
        sqlite3_prepare_v2(
            reading->database,
            "SELECT name FROM sqlite_master own WHERE type = 'table' AND rootpage AND EXISTS ("
            " SELECT 1 FROM pragma_table_info(own.name) WHERE lower(name) IN ('start', 'starttime', 'timestamp')) ORDER BY name",
            -1, &table, NULL);
    while (table && sqlite3_step(table) == SQLITE_ROW) {
        const char *name = (const char *)sqlite3_column_text(table, 0);
        int64_t rows = !name || interner_find(&seen, text_of(name)) != NO_INDEX || matches_any(bookkeeping, name)
                           ? 0
                           : count_rows(reading->database, name);
        if (rows)
            buffer_printf(&names, "%s%" PRId64 " of %.60s", names.length ? ", " : "", rows, name);
        all_rows += rows;
    }
    notes_add(&reading->layer->notes, NOTE_UNREAD_TABLES, all_rows, (Place){0}, buffer_text(&names));
    sqlite3_finalize(table);
    buffer_free(&names);
    interner_free(&seen);
    return ok;
}
