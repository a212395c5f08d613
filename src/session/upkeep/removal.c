#include "session/upkeep/removal.h"

#include "base/files.h"
#include "session/sql/model.h"
#include "session/sql/query.h"

static bool delete_rows(Session *session, const Model *model, int64_t id, bool keeps_tags, Error *error) {
    Buffer sql = {0};
    bool ok = true;
    /* First the tables whose filters look at another. */
    for (int is_last_pass = 0; is_last_pass <= 1; is_last_pass++)
        for (Index i = 0; ok && i < model->count; i++, sql.length = 0) {
            const ModelTable *table = &model->items[i];
            if (!table->filter || text_contains(text_of(table->filter), "SELECT") == is_last_pass ||
                (keeps_tags && strcmp(table->name, "tags") == 0))
                continue;
            sql_add(&sql, "DELETE FROM %s WHERE %s", table->name, table->filter);
            ok = session_execute(session, buffer_string(&sql), CELLS(cell_integer(id)), error);
        }
    buffer_free(&sql);
    return ok;
}

bool remove_layers(Session *session, const LayerIds *ids, Error *error) {
    Model model = {0};
    bool ok = model_load(schema_version(), &model, error);
    for (Index i = 0; ok && i < ids->count; i++)
        ok = delete_rows(session, &model, ids->items[i], false, error) &&
             session_execute(session, "DELETE FROM layers WHERE id = ?1", CELLS(cell_integer(ids->items[i])), error);
    model_free(&model);
    return ok;
}

bool empty_layer(Session *session, int64_t id, Error *error) {
    Model model = {0};
    bool ok = model_load(schema_version(), &model, error) && delete_rows(session, &model, id, true, error);
    model_free(&model);
    return ok;
}

static bool add_tests_of_users_columns(Session *session, const ModelTable *table, Buffer *sql, Error *error) {
    Query column = query_start(session, "SELECT name, coalesce(dflt_value, 'NULL') FROM pragma_table_info(?1)",
                               CELLS(cell_string(table->name)));
    while (query_next(&column))
        if (!model_column(table, query_text(&column, 0).bytes))
            sql_add(sql, " OR EXISTS (SELECT 1 FROM %s WHERE %s AND \"%w\" IS NOT (%s))", table->name, table->filter,
                    query_text(&column, 0).bytes, query_text(&column, 1).bytes);
    return query_finish(&column, error);
}

bool layer_is_edited(Session *session, int64_t id, bool *is_edited, Error *error) {
    Model model = {0};
    Buffer sql = {0};
    int64_t answer = 0;
    sql_add(&sql, "SELECT EXISTS (SELECT 1 FROM import_notes WHERE layer_id = ?1 AND code = 'recounted')");
    bool ok = model_load(schema_version(), &model, error);
    for (Index i = 0; ok && i < model.count; i++)
        ok = !model.items[i].filter || strcmp(model.items[i].name, "tags") == 0 ||
             add_tests_of_users_columns(session, &model.items[i], &sql, error);
    ok = ok && session_integer(session, buffer_string(&sql), CELLS(cell_integer(id)), &answer, error);
    *is_edited = answer == 1;
    buffer_free(&sql);
    model_free(&model);
    return ok;
}

/* A number's digits take more room than SQLite gives it, which leaves enough over for the indexes. */
static bool add_size_of_rows(Session *session, const ModelTable *table, int64_t id, int64_t *bytes, Error *error) {
    Buffer sql = {0};
    sql_add(&sql, "SELECT total(0");
    for (Index i = 0; i < table->columns.count; i++)
        sql_add(&sql, " + 2 + coalesce(length(CAST(\"%w\" AS BLOB)), 0)", table->columns.items[i].name);
    sql_add(&sql, ") FROM %s WHERE %s", table->name, table->filter);
    int64_t size;
    bool ok = session_integer(session, buffer_string(&sql), CELLS(cell_integer(id)), &size, error);
    *bytes += ok ? size : 0;
    buffer_free(&sql);
    return ok;
}

/* The journal gets the pages that are freed, those that move into their place, and a few of every table and index. */
bool room_to_remove(Session *session, const LayerIds *ids, int64_t *bytes, Error *error) {
    enum { SHARED_PAGES_BYTES = 1 << 20, JOURNAL_OVERHEAD_ONE_IN = 100 };
    Model model = {0};
    int64_t rows_bytes = 0, whole = file_size(session->path);
    bool ok = model_load(session->version, &model, error);
    for (Index i = 0; i < ids->count; i++)
        for (Index table = 0; ok && table < model.count; table++)
            ok = !model.items[table].filter ||
                 add_size_of_rows(session, &model.items[table], ids->items[i], &rows_bytes, error);
    /* An upgrade in the same transaction adds indexes and analyses. */
    int64_t upgrade_bytes = session->version < schema_version() ? whole / 4 + SHARED_PAGES_BYTES : 0;
    *bytes = smaller(2 * rows_bytes + SHARED_PAGES_BYTES, whole + whole / JOURNAL_OVERHEAD_ONE_IN) + upgrade_bytes;
    model_free(&model);
    return ok;
}
