#include "session/upkeep/repair.h"

#include "base/embedded.h"
#include "layer/notes.h"
#include "session/sql/query.h"
#include "session/sql/sql_source.h"
#include "session/upkeep/check.h"
#include "session/upkeep/rederive.h"
#include "session/upkeep/upgrade.h"
#include "session/writing/ids.h"

static bool restore_object(Session *session, const char *type, const char *name, const char *sql, Error *error) {
    int64_t is_there;
    if (!session_integer(session, "SELECT count(*) FROM sqlite_master WHERE name = ?1", CELLS(cell_string(name)),
                         &is_there, error))
        return false;
    if (is_there)
        return true;
    buffer_printf(&session->news, "made the %s %s again\n", type, name);
    return session_run(session, sql, error);
}

static bool restore_tables(Session *session, Error *error) {
    Model model = {0};
    bool ok = model_load(session->version, &model, error);
    for (Index i = 0; ok && i < model.count; i++) {
        const ModelTable *table = &model.items[i];
        ok = restore_object(session, "table", table->name, table->sql, error);
        for (Index at = 0; ok && at < table->indexes.count; at++)
            ok = restore_object(session, "index", table->indexes.items[at].name, table->indexes.items[at].sql, error);
    }
    model_free(&model);
    return ok;
}

static bool mend_column(Session *session, const Model *model, const ModelTable *table, const ModelColumn *column,
                        Error *error) {
    Buffer sql = {0};
    if (column->is_required)
        sql_add(&sql, "DELETE FROM %s WHERE ", table->name);
    else
        sql_add(&sql, "UPDATE %s SET %s = NULL WHERE ", table->name, column->name);
    add_orphan_condition(&sql, model, table, column);
    bool ok = session_run(session, buffer_string(&sql), error);
    int rows = sqlite3_changes(session->db);
    if (ok && rows)
        buffer_printf(&session->news, "%s %d row%s of %s, whose %s led nowhere\n",
                      column->is_required ? "removed" : "unlinked", rows, rows == 1 ? "" : "s", table->name,
                      column->name);
    buffer_free(&sql);
    return ok;
}

/* A table comes after those that it refers to, so one pass also finds the rows that this one orphans. */
static bool mend_references(Session *session, Error *error) {
    Model model = {0};
    bool ok = model_load(schema_version(), &model, error) && ids_reserve_all_in_use(session, &model, error);
    for (Index i = 0; i < model.count; i++) {
        const ModelTable *table = &model.items[i];
        for (Index at = 0; ok && at < table->columns.count; at++)
            ok = !column_is_reference(&table->columns.items[at]) ||
                 mend_column(session, &model, table, &table->columns.items[at], error);
    }
    model_free(&model);
    return ok && session_run(session, embedded_text("schema/repair/ranges.sql"), error);
}

static bool note_recount(Session *session, int64_t layer_id, Error *error) {
    Notes notes = {0};
    Buffer message = {0};
    note_message(&notes, NOTE_RECOUNTED, &message);
    bool ok = session_execute(
        session,
        "INSERT INTO import_notes (layer_id, code, count, message) SELECT ?1, ?2, 1, ?3 WHERE NOT EXISTS (SELECT 1 FROM import_notes WHERE layer_id = ?1 AND code = ?2)",
        CELLS(cell_integer(layer_id), cell_string(note_code(NOTE_RECOUNTED)), cell_text(buffer_text(&message))), error);
    buffer_free(&message);
    return ok;
}

static bool recount_if_wrong(Session *session, int64_t layer_id, Text name, Error *error) {
    Table problems = {0};
    Buffer tables = {0};
    bool ok = check_rules(session, RECORD_RULES, layer_id, name, &problems, error) &&
              (!problems.cells.count ||
               run_statements(session, "schema/repair/records.sql", CELLS(cell_integer(layer_id)), error)) &&
              replace_derived(session, layer_id, &tables, error);
    bool was_wrong = problems.cells.count || tables.length;
    table_free(&problems);
    buffer_free(&tables);
    if (ok && was_wrong)
        buffer_printf(&session->news, "counted the totals of %.*s again, from the rows that are left\n", QUOTED(name));
    return ok && (!was_wrong || note_recount(session, layer_id, error));
}

static bool recount_layers(Session *session, Error *error) {
    Table layers = {0};
    bool ok = session_table(session, "SELECT id, name FROM layers WHERE NOT is_summary", NO_CELLS, &layers, error);
    for (Index row = 0; ok && row < table_row_count(&layers); row++)
        ok = recount_if_wrong(session, table_cell(&layers, row, 0).integer, table_cell(&layers, row, 1).text, error);
    table_free(&layers);
    return ok;
}

bool session_repair(Session *session, Error *error) {
    if (session->is_unmarked)
        buffer_printf(&session->news, "marked %s as a session again\n", session->path);
    return restore_tables(session, error) && (session->version < schema_version() || mark_version(session, error)) &&
           upgrade_session(session, session->version, error) && mend_references(session, error) &&
           recount_layers(session, error);
}

bool session_restore_layout(Session *session, Error *error) {
    int64_t shrinks;
    return session_integer(session, "PRAGMA auto_vacuum", NO_CELLS, &shrinks, error) &&
           (shrinks || session_run(session, "PRAGMA auto_vacuum = FULL; VACUUM", error));
}
