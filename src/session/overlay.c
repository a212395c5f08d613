#include "session/overlay.h"

#include "session/deferred.h"
#include "session/make_way.h"
#include "session/model.h"
#include "session/query.h"
#include "session/upgrade.h"
#include "session/views.h"

/* What follows this line in a migration gives old layers their part of the new tables and columns. */
#define FILL_MARK "\n-- Old layers.\n"

static const char *fill_of(int version) {
    const char *fill = strstr(migration_to(version), FILL_MARK);
    return fill ? fill : "";
}

static bool is_updated_after(int version, const ModelTable *table) {
    Buffer statement = {0};
    buffer_printf(&statement, "\nUPDATE %s ", table->name);
    bool is_updated = false;
    while (++version <= schema_version())
        is_updated |= strstr(fill_of(version), buffer_string(&statement)) != NULL;
    buffer_free(&statement);
    return is_updated;
}

static bool create_table(Session *session, const ModelTable *table, Error *error) {
    bool ok = session_runf(session, error, "CREATE TEMP %s", table->sql + strlen("CREATE "));
    for (Index i = 0; ok && i < table->indexes.count; i++)
        ok = session_run(session, table->indexes.items[i].sql, error);
    return ok;
}

/* Lists today's columns, with defaults for the new ones, and then the user's own. `added` gets the SQL that adds those.
 */
static bool list_columns(Session *session, const ModelTable *table, const ModelTable *old, Buffer *columns,
                         Buffer *added, Error *error) {
    for (Index i = 0; i < table->columns.count; i++) {
        const ModelColumn *column = &table->columns.items[i];
        sql_add(columns, "%s%s AS \"%w\"", i ? ", " : "",
                model_column(old, column->name) ? column->name : column->initial, column->name);
    }
    Query stored =
        query_start(session, "SELECT name FROM pragma_table_info(?1, 'main')", CELLS(cell_string(table->name)));
    while (query_next(&stored)) {
        const char *name = query_text(&stored, 0).bytes, *suffix = model_column(table, name) ? USERS_SUFFIX : "";
        if (model_column(old, name))
            continue;
        sql_add(columns, ", \"%w\" AS \"%w%s\"", name, name, suffix);
        sql_add(added, "ALTER TABLE temp.\"%w\" ADD COLUMN \"%w%s\";", table->name, name, suffix);
    }
    return query_finish(&stored, error);
}

/* A view serves for new columns. Only a table that a migration updates is copied, so those must be small. */
static bool cover_table(Session *session, int version, const ModelTable *table, const ModelTable *old, Error *error) {
    if (!old)
        return (is_deferred(table) ? defer_table : create_table)(session, table, error);
    bool is_updated = is_updated_after(version, table);
    if (!is_updated && old->columns.count == table->columns.count)
        return true;
    Buffer columns = {0}, added = {0};
    bool ok = list_columns(session, table, old, &columns, &added, error);
    if (is_updated)
        ok = ok && create_table(session, table, error) &&
             session_runf(session, error, "%s INSERT INTO temp.\"%w\" SELECT %s FROM main.\"%w\"",
                          buffer_string(&added), table->name, buffer_string(&columns), table->name);
    else
        ok = ok && session_runf(session, error, "CREATE TEMP VIEW \"%w\" AS SELECT %s FROM main.\"%w\"", table->name,
                                buffer_string(&columns), table->name);
    buffer_free(&columns);
    buffer_free(&added);
    return ok;
}

static bool cover_tables(Session *session, int version, Error *error) {
    buffer_printf(&session->news, "%s has format version %d, and is read as it lies; `tsdb upgrade` would add ",
                  session->path, version);
    add_upgrade_gains(&session->news, version);
    buffer_add_byte(&session->news, '\n');
    Model old = {0}, model = {0};
    bool ok = model_load(version, &old, error) && model_load(schema_version(), &model, error) &&
              start_deferring(session, error);
    for (Index i = 0; ok && i < model.count; i++)
        ok = cover_table(session, version, &model.items[i], model_table(&old, model.items[i].name), error);
    for (int step = version + 1; ok && step <= schema_version(); step++)
        ok = session_run(session, fill_of(step), error);
    model_free(&old);
    model_free(&model);
    return ok;
}

static bool mention_hidden_objects(Session *session, int version, Error *error) {
    Model old = {0};
    bool ok = model_load(version, &old, error);
    Query hidden =
        query_start(session,
                    "SELECT own.type, own.name FROM main.sqlite_master own WHERE own.type IN ('table', 'view')"
                    " AND lower(own.name) IN (SELECT name FROM temp.sqlite_master WHERE name NOT GLOB 'sqlite_*')"
                    " AND own.name NOT IN (SELECT name FROM main._views)",
                    NO_CELLS);
    while (ok && query_next(&hidden)) {
        Text type = query_text(&hidden, 0), name = query_text(&hidden, 1);
        if (!model_table(&old, name.bytes))
            buffer_printf(&session->news,
                          "tsdb now has a %.*s of its own; your %.*s is main.%.*s until an upgrade renames it\n",
                          QUOTED(name), QUOTED(type), QUOTED(name));
    }
    model_free(&old);
    return query_finish(&hidden, error) && ok;
}

bool overlay_session(Session *session, int version, Error *error) {
    bool is_current = false;
    if (!(version < schema_version() ? cover_tables(session, version, error)
                                     : views_are_current(session, &is_current, error)))
        return false;
    return is_current || (views_create_temporary(session, error) && mention_hidden_objects(session, version, error));
}
