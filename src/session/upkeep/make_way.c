#include "session/upkeep/make_way.h"

#include "session/sql/query.h"
#include "session/upkeep/triggers.h"

/* SQLite renames nothing while any view is broken, so those are set aside meanwhile. `column` may be NULL. */
static bool rename_in_schema(Session *session, const char *table, const char *column, const char *new_name,
                             Error *error) {
    Table views = {0};
    Buffer drop = {0}, restore = {0};
    Error broken;
    bool ok = session_table(
        session,
        "SELECT v.name, (SELECT group_concat(sql || char(10) || ';', '') FROM (SELECT sql FROM sqlite_master"
        " WHERE tbl_name = v.name ORDER BY type DESC)) FROM sqlite_master v WHERE v.type = 'view'",
        NO_CELLS, &views, error);
    for (Index row = 0; ok && row < table_row_count(&views); row++) {
        Cell name = table_cell(&views, row, 0);
        if (session_execute(session, "SELECT count(*) FROM pragma_table_info(?1)", CELLS(name), &broken))
            continue;
        sql_add(&drop, "DROP VIEW \"%.*w\";", (int)name.text.length, name.text.bytes);
        buffer_add(&restore, table_cell(&views, row, 1).text);
    }
    ok = ok && session_run(session, buffer_string(&drop), error) &&
         (column ? session_runf(session, error, "ALTER TABLE \"%w\" RENAME COLUMN \"%w\" TO \"%w\"", table, column,
                                new_name)
                 : session_runf(session, error, "ALTER TABLE \"%w\" RENAME TO \"%w\"", table, new_name)) &&
         session_run(session, buffer_string(&restore), error);
    table_free(&views);
    buffer_free(&drop);
    buffer_free(&restore);
    return ok;
}

/* `count_named` counts the things called ?1, in the table ?2 if it needs one. */
static bool find_free_name(Session *session, const char *count_named, const char *name, const char *table,
                           Buffer *free_name, Error *error) {
    buffer_printf(free_name, "%s" USERS_SUFFIX, name);
    size_t stem = free_name->length;
    for (int number = 2;; number++) {
        int64_t taken;
        if (!session_integer(session, count_named, CELLS(cell_text(buffer_text(free_name)), cell_string(table)), &taken,
                             error))
            return false;
        if (!taken)
            return true;
        free_name->length = stem;
        buffer_printf(free_name, "%d", number);
    }
}

/* SQLite keeps a definition as "CREATE VIEW name ..." or "CREATE UNIQUE INDEX name ...", whatever was typed. */
static void add_renamed(Buffer *out, Text definition, const char *name, const char *new_name) {
    size_t start = 0;
    for (int words = text_starts(definition, "CREATE UNIQUE") ? 3 : 2; words > 0; start++)
        words -= definition.bytes[start] == ' ';
    size_t quotes = strchr("\"'`[", definition.bytes[start]) ? 2 : 0;
    buffer_add(out, text_before(definition, start));
    sql_add(out, "\"%w\" ", new_name);
    buffer_add(out, text_from(definition, start + strlen(name) + quotes));
}

/* SQLite cannot rename a view, but makes other views follow a table that stands in for it. */
static bool drop_view_and_redirect(Session *session, const char *name, const char *new_name, Table *triggers,
                                   Error *error) {
    Buffer columns = {0};
    Error broken;
    if (!session_text(session, "SELECT group_concat(printf('\"%w\"', name)) FROM pragma_table_info(?1)",
                      CELLS(cell_string(name)), &columns, &broken))
        buffer_add_string(&columns, "unknown");
    bool ok = triggers_save(session, name, triggers, error) &&
              session_runf(session, error, "DROP VIEW \"%w\"; CREATE TABLE \"%w\" (%s)", name, name,
                           buffer_string(&columns)) &&
              triggers_put_on_tables(session, triggers, error) &&
              rename_in_schema(session, name, NULL, new_name, error) &&
              triggers_take_from_table(session, new_name, triggers, error) &&
              session_runf(session, error, "DROP TABLE \"%w\"", new_name);
    buffer_free(&columns);
    return ok;
}

static bool rename_object(Session *session, Text type, Text definition, const char *name, const char *new_name,
                          Error *error) {
    if (text_is(type, "table"))
        return rename_in_schema(session, name, NULL, new_name, error);
    Buffer renamed = {0};
    Table triggers = {0};
    add_renamed(&renamed, definition, name, new_name);
    bool ok = (text_is(type, "index") ? session_runf(session, error, "DROP INDEX \"%w\"", name)
                                      : drop_view_and_redirect(session, name, new_name, &triggers, error)) &&
              session_run(session, buffer_string(&renamed), error) && triggers_restore(session, &triggers, error);
    table_free(&triggers);
    buffer_free(&renamed);
    return ok;
}

#define OBJECTS_NAMED "FROM sqlite_master WHERE name = ?1 COLLATE NOCASE AND type <> 'trigger'"

bool make_way_for_object(Session *session, const char *name, Error *error) {
    Table found = {0};
    Buffer new_name = {0};
    bool ok = session_table(session, "SELECT type, sql " OBJECTS_NAMED, CELLS(cell_string(name)), &found, error);
    if (ok && table_row_count(&found)) {
        Text type = table_cell(&found, 0, 0).text;
        ok = find_free_name(session, "SELECT count(*) " OBJECTS_NAMED, name, NULL, &new_name, error) &&
             rename_object(session, type, table_cell(&found, 0, 1).text, name, buffer_string(&new_name), error);
        buffer_printf(&session->news, "your %.*s %s is now called %s, since tsdb needs its name\n", QUOTED(type), name,
                      buffer_string(&new_name));
    }
    table_free(&found);
    buffer_free(&new_name);
    return ok;
}

#define COLUMNS_NAMED "SELECT count(*) FROM pragma_table_xinfo(?2) WHERE name = ?1 COLLATE NOCASE"

bool make_way_for_column(Session *session, const char *table, const char *column, Error *error) {
    int64_t taken;
    Buffer new_name = {0};
    bool ok = session_integer(session, COLUMNS_NAMED, CELLS(cell_string(column), cell_string(table)), &taken, error);
    if (ok && taken) {
        ok = find_free_name(session, COLUMNS_NAMED, column, table, &new_name, error) &&
             rename_in_schema(session, table, column, buffer_string(&new_name), error);
        buffer_printf(&session->news, "your column %s.%s is now called %s, since tsdb needs its name\n", table, column,
                      buffer_string(&new_name));
    }
    buffer_free(&new_name);
    return ok;
}
