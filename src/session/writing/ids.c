#include "session/writing/ids.h"

#include "session/sql/query.h"

#define RAISE_MARK(highest)                                                                                            \
    "INSERT INTO _id_marks (table_name, id) SELECT %Q, " highest                                                       \
    " ON CONFLICT (table_name) DO UPDATE SET id = max(id, excluded.id)"

bool ids_reserve(Session *session, const char *table, int64_t count, int64_t *first, Error *error) {
    Buffer sql = {0};
    sql_add(&sql,
            "SELECT 1 + max(coalesce((SELECT max(id) FROM \"%w\"), 0),"
            " coalesce((SELECT id FROM _id_marks WHERE table_name = %Q), 0))",
            table, table);
    bool ok = session_integer(session, buffer_string(&sql), NO_CELLS, first, error) &&
              session_runf(session, error, RAISE_MARK("%lld WHERE true"), table, (long long)(*first + count - 1));
    buffer_free(&sql);
    return ok;
}

bool ids_reserve_all_in_use(Session *session, const Model *model, Error *error) {
    bool ok = session_runf(
        session, error,
        RAISE_MARK("coalesce(max(item.value), 0) FROM stacks, json_each(stacks.frame_ids) item WHERE true"), "frames");
    for (Index i = 0; i < model->count; i++) {
        const ModelTable *table = &model->items[i];
        for (Index at = 0; ok && at < table->columns.count; at++) {
            const ModelColumn *column = &table->columns.items[at];
            if (column->target != NO_INDEX && model->items[column->target].filter)
                ok = session_runf(session, error, RAISE_MARK("coalesce(max(\"%w\"), 0) FROM \"%w\" WHERE true"),
                                  model->items[column->target].name, column->name, table->name);
        }
    }
    return ok;
}
