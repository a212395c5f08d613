#include "session/upkeep/copying.h"

#include "session/catalog.h"
#include "session/summary.h"
#include "session/writing/ids.h"

#define COLUMNS_OF_TABLE "SELECT name FROM pragma_table_info(?1)"

static bool list_columns(const Copier *copier, const ModelTable *table, Buffer *columns, Error *error) {
    for (Index i = 0; i < table->columns.count; i++)
        sql_add(columns, "%s[%s]", i ? ", " : "", table->columns.items[i].name);
    Query column = query_start(copier->from, COLUMNS_OF_TABLE, CELLS(cell_string(table->name)));
    bool ok = true;
    while (ok && query_next(&column)) {
        const char *name = query_text(&column, 0).bytes;
        int64_t is_in_both;
        if (model_column(table, name))
            continue;
        ok = session_integer(copier->into, "SELECT EXISTS (" COLUMNS_OF_TABLE " WHERE name = ?2 COLLATE NOCASE)",
                             CELLS(cell_string(table->name), cell_string(name)), &is_in_both, error);
        if (is_in_both == 1)
            sql_add(columns, ", \"%w\"", name);
        else
            buffer_printf(&copier->into->news, "%s: your column %s.%s was not copied, since %s has none of that name\n",
                          copier->from->path, table->name, name, copier->into->path);
    }
    return query_finish(&column, error) && ok;
}

static bool choose_shift(Copier *copier, const ModelTable *table, TableCopy *copy, Error *error) {
    if (!model_column(table, "id"))
        return true;
    Buffer sql = {0};
    sql_add(&sql, "SELECT min(id), max(id) FROM %s WHERE %s", table->name, table->filter);
    Query range = query_start(copier->from, buffer_string(&sql), CELLS(copier->source_id));
    query_next(&range);
    copy->lowest = query_integer(&range, 0);
    copy->highest = query_integer(&range, 1);
    buffer_free(&sql);
    int64_t first;
    if (!query_finish(&range, error))
        return false;
    if (copy->lowest == NO_NUMBER)
        return true;
    bool ok = ids_reserve(copier->into, table->name, copy->highest - copy->lowest + 1, &first, error);
    copy->shift = ok ? first - copy->lowest : 0;
    return ok;
}

static bool fail_orphan(const Copier *copier, const ModelTable *table, Error *error) {
    return fail(error, "%s: rows of %s refer to rows that are gone; `tsdb check --repair --db %s` mends that",
                copier->from->path, table->name, copier->from->path);
}

/* False if the id lies outside the layer, where it could land in another. */
static bool move_id(const TableCopy *target, int64_t *id) {
    bool is_own = *id >= target->lowest && *id <= target->highest;
    *id += is_own ? target->shift : 0;
    return is_own;
}

/* The one reference that the catalogue cannot know of: a stack's frames, as a JSON array. */
static bool move_frame_ids(const Copier *copier, Text ids, Buffer *moved) {
    const TableCopy *frames = &copier->tables[model_table(&copier->model, "frames") - copier->model.items];
    bool ok = true;
    moved->length = 0;
    ids = text_before(text_from(ids, 1), ids.length - 2);
    for (int64_t id; ok && ids.length; buffer_add_integer(moved, id)) {
        ok = parse_integer(text_trim(text_take_until(&ids, ',')), &id) && move_id(frames, &id);
        buffer_add_byte(moved, moved->length ? ',' : '[');
    }
    buffer_add_string(moved, moved->length ? "]" : "[]");
    return ok;
}

static bool bind_row(const Copier *copier, const ModelTable *table, Query *row, Query *insert, Buffer *scratch) {
    bool ok = true;
    for (int at = 0; ok && at < sqlite3_column_count(row->statement); at++) {
        const ModelColumn *column = at < (int)table->columns.count ? &table->columns.items[at] : NULL;
        int64_t id = column && column->target != NO_INDEX ? query_integer(row, at) : NO_NUMBER;
        if (id != NO_NUMBER) {
            ok = move_id(&copier->tables[column->target], &id);
            query_bind(insert, at + 1, cell_integer(id));
        } else if (column && strcmp(column->name, "frame_ids") == 0) {
            ok = move_frame_ids(copier, query_text(row, at), scratch);
            query_bind(insert, at + 1, cell_text(buffer_text(scratch)));
        } else {
            query_bind_column(insert, at + 1, row, at);
        }
    }
    return ok;
}

static Query start_select(const Copier *copier, const ModelTable *table, const char *filter) {
    Buffer sql = {0};
    sql_add(&sql, "SELECT %s FROM %s WHERE %s", buffer_string(&copier->tables[table - copier->model.items].columns),
            table->name, filter);
    Query select = query_start(copier->from, buffer_string(&sql), CELLS(copier->source_id));
    buffer_free(&sql);
    return select;
}

static Query start_insert(const Copier *copier, const ModelTable *table, const Query *select, const char *on_conflict) {
    Buffer sql = {0};
    sql_add(&sql, "INSERT OR FAIL INTO %s (%s) VALUES (?", table->name,
            buffer_string(&copier->tables[table - copier->model.items].columns));
    for (int at = 1; at < sqlite3_column_count(select->statement); at++)
        buffer_add_string(&sql, ", ?");
    buffer_printf(&sql, ")%s", on_conflict);
    Query insert = query_start(copier->into, buffer_string(&sql), NO_CELLS);
    buffer_free(&sql);
    return insert;
}

static bool copy_table(Copier *copier, const ModelTable *table, Error *error) {
    if (!choose_shift(copier, table, &copier->tables[table - copier->model.items], error))
        return false;
    Buffer scratch = {0};
    Query row = start_select(copier, table, table->filter), insert = start_insert(copier, table, &row, "");
    bool ok = true;
    while (ok && !insert.error.kind && query_next(&row)) {
        ok = bind_row(copier, table, &row, &insert, &scratch) || fail_orphan(copier, table, error);
        if (ok)
            query_run_again(&insert);
    }
    buffer_free(&scratch);
    ok = query_finish(&insert, error) && ok;
    return query_finish(&row, error) && ok;
}

static int place_of(const ModelTable *table, const char *column) {
    return (int)(model_column(table, column) - table->columns.items);
}

/* What the layer's user put in columns of their own stays, and the other session's fills what is empty. */
static void add_updates(Buffer *sql, const ModelTable *layers, const Query *row, bool only_users) {
    sql_add(sql, " ON CONFLICT (id) DO UPDATE SET name = layers.name");
    for (int at = only_users ? (int)layers->columns.count : 1; at < sqlite3_column_count(row->statement); at++) {
        const char *name = sqlite3_column_name(row->statement, at);
        if (at < (int)layers->columns.count)
            sql_add(sql, ", \"%w\" = excluded.\"%w\"", name, name);
        else
            sql_add(sql, ", \"%w\" = coalesce(layers.\"%w\", excluded.\"%w\")", name, name, name);
    }
}

static bool copy_own_row(Copier *copier, const ModelTable *layers, Query *row, Placed *placed, Error *error) {
    Buffer updates = {0};
    add_updates(&updates, layers, row, is_already_there(placed));
    Query insert = start_insert(copier, layers, row, buffer_string(&updates));
    buffer_free(&updates);
    for (int at = 0; at < sqlite3_column_count(row->statement); at++)
        query_bind_column(&insert, at + 1, row, at);
    query_bind(&insert, 1 + place_of(layers, "id"), cell_integer(placed->id));
    query_bind(&insert, 1 + place_of(layers, "name"), cell_text(buffer_text(&placed->name)));
    query_bind(&insert, 1 + place_of(layers, "repeat"), cell_integer(placed->repeat));
    query_bind(&insert, 1 + place_of(layers, "history_place"), cell_integer(placed->history_place));
    query_run_again(&insert);
    placed->id = placed->id == NO_NUMBER ? sqlite3_last_insert_rowid(copier->into->db) : placed->id;
    return query_finish(&insert, error);
}

static bool copy_tags(const Copier *copier, int64_t id, Error *error) {
    Query tag = query_start(copier->from, "SELECT key || '=' || value FROM tags WHERE layer_id = ?1 ORDER BY id",
                            CELLS(copier->source_id));
    bool ok = true;
    while (ok && query_next(&tag))
        ok = catalog_tag(copier->into, id, query_text(&tag, 0), error);
    return query_finish(&tag, error) && ok;
}

static bool copy_rows(Copier *copier, const ModelTable *layers, Query *row, const Placed *placed, Error *error) {
    TableCopy *own = &copier->tables[layers - copier->model.items];
    own->lowest = own->highest = copier->source_id.integer;
    own->shift = placed->id - own->lowest;
    bool ok = true, summarizes = placed->is_summary && !query_integer(row, place_of(layers, "is_summary"));
    for (Index i = 0; ok && i < copier->model.count; i++) {
        const ModelTable *table = &copier->model.items[i];
        bool is_left_out = strcmp(table->name, "tags") == 0 || (summarizes && is_event_table(table->name));
        ok = !table->filter || is_left_out || copy_table(copier, table, error);
    }
    return ok &&
           (!summarizes || keep_summary(copier->into, placed->id, copier->from, copier->source_id.integer, error));
}

bool copier_start(Copier *copier, Session *into, Session *from, Error *error) {
    *copier = (Copier){.into = into, .from = from};
    bool ok = model_load(schema_version(), &copier->model, error);
    copier->tables = allocate(copier->model.count, sizeof *copier->tables);
    for (Index i = 0; ok && i < copier->model.count; i++)
        ok = list_columns(copier, &copier->model.items[i], &copier->tables[i].columns, error);
    return ok;
}

void copier_free(Copier *copier) {
    for (Index i = 0; i < copier->model.count; i++)
        buffer_free(&copier->tables[i].columns);
    free(copier->tables);
    model_free(&copier->model);
}

Query select_layer(Copier *copier, Cell id) {
    copier->source_id = id;
    return start_select(copier, model_table(&copier->model, "layers"), "id = ?1");
}

int layer_column(const Copier *copier, const char *name) {
    return place_of(model_table(&copier->model, "layers"), name);
}

bool copy_layer(Copier *copier, Query *row, Placed *placed, Error *error) {
    const ModelTable *layers = model_table(&copier->model, "layers");
    return copy_own_row(copier, layers, row, placed, error) && copy_tags(copier, placed->id, error) &&
           (is_already_there(placed) || copy_rows(copier, layers, row, placed, error));
}
