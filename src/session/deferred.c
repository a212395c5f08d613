#include "session/deferred.h"

#include "derive/derive.h"
#include "session/query.h"
#include "session/rows.h"

typedef struct {
    Session *session;
    Interner layer_ids;
    VECTOR(Buffer) tables; /* By those: a JSON object. */
} Derived;

static bool derive_tables(Session *session, int64_t layer_id, Buffer *json, Error *error) {
    Layer *layer = layer_new();
    StoredIds stored = {0};
    Writer w = {.session = session, .error = error, .layer = layer, .stored = &stored, .json = json};
    bool ok = load_spans(session, layer_id, layer, &stored, error);
    if (ok) {
        derive_collectives(layer);
        derive_span_summaries(layer);
        buffer_add_byte(json, '{');
        write_summary_rows(&w);
        buffer_add_byte(json, '}');
    }
    buffer_free(&w.scratch);
    stored_ids_free(&stored);
    layer_free(layer);
    return ok;
}

static void give_tables(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    Derived *derived = sqlite3_user_data(call);
    int64_t layer_id = sqlite3_value_int64(arguments[0]);
    Index index = intern(&derived->layer_ids, KEY(layer_id));
    if (index >= derived->tables.count)
        PUSH(derived->tables, (Buffer){0});
    Buffer *json = &derived->tables.items[index];
    Error error;
    if (json->length || derive_tables(derived->session, layer_id, json, &error))
        sqlite3_result_text(call, json->bytes, (int)json->length, SQLITE_STATIC);
    else
        sqlite3_result_error(call, error.message, -1);
}

static void derived_free(void *context) {
    Derived *derived = context;
    for (Index i = 0; i < derived->tables.count; i++)
        buffer_free(&derived->tables.items[i]);
    free(derived->tables.items);
    interner_free(&derived->layer_ids);
    free(derived);
}

bool is_deferred(const ModelTable *table) {
    const char *const *name = span_summary_tables;
    while (*name && strcmp(*name, table->name) != 0)
        name++;
    return *name;
}

bool start_deferring(Session *session, Error *error) {
    Derived *derived = allocate(1, sizeof *derived);
    derived->session = session;
    return sqlite3_create_function_v2(session->db, "_derived_tables", 1, SQLITE_UTF8 | SQLITE_INNOCUOUS, derived,
                                      give_tables, NULL, NULL, derived_free) == SQLITE_OK ||
           session_fail(session, error);
}

/* JSON does not tell 2.0 from 2, which is harmless where a real is only ever divided by one. */
bool defer_table(Session *session, const ModelTable *table, Error *error) {
    Buffer columns = {0};
    for (Index i = 0; i < table->columns.count; i++) {
        const char *name = table->columns.items[i].name;
        buffer_separate(&columns, ", ");
        if (strcmp(name, "layer_id") == 0)
            sql_add(&columns, "l.id AS layer_id");
        else
            sql_add(&columns, "json_extract(item.value, '$.%s') AS \"%w\"", name, name);
    }
    bool ok = session_runf(session, error,
                           "CREATE TEMP VIEW \"%w\" AS SELECT %s FROM layers l"
                           " CROSS JOIN json_each(_derived_tables(l.id), '$.%s') item",
                           table->name, buffer_string(&columns), table->name);
    buffer_free(&columns);
    return ok;
}
