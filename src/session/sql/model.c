#include "session/sql/model.h"

#include <assert.h>
#include <strings.h>

#include "base/embedded.h"
#include "session/sql/query.h"

#define OWN_ROWS "layer_id = ?1"

/* For the tables in which OWN_ROWS alone would not do, or would scan every layer. */
static const struct {
    const char *table, *filter;
} special_filters[] = {
    {"op_kernel_map", "op_id IN (SELECT id FROM ops WHERE " OWN_ROWS ")"},
    {"intervals", OWN_ROWS " AND id BETWEEN (SELECT min(first_interval_id) FROM interval_ranges WHERE " OWN_ROWS ")"
                           " AND (SELECT max(last_interval_id) FROM interval_ranges WHERE " OWN_ROWS ")"},
};

const char *layer_filter(const char *table) {
    for (size_t i = 0; i < COUNT_OF(special_filters); i++)
        if (strcmp(table, special_filters[i].table) == 0)
            return special_filters[i].filter;
    return OWN_ROWS;
}

int schema_version(void) {
    int count = 0;
    for (const EmbeddedFile *file = NULL; (file = embedded_next("migrations/", file));)
        count++;
    return count;
}

const char *migration_to(int version) {
    assert(version >= 1 && version <= schema_version());
    const EmbeddedFile *file = embedded_next("migrations/", NULL);
    while (--version)
        file = embedded_next("migrations/", file);
    return file->text;
}

const ModelTable *model_table(const Model *model, const char *name) {
    for (Index i = 0; name && i < model->count; i++)
        if (strcasecmp(model->items[i].name, name) == 0)
            return &model->items[i];
    return NULL;
}

const ModelColumn *model_column(const ModelTable *table, const char *name) {
    for (Index i = 0; table && name && i < table->columns.count; i++)
        if (strcasecmp(table->columns.items[i].name, name) == 0)
            return &table->columns.items[i];
    return NULL;
}

static bool load_table(Session *empty, const Model *model, ModelTable *table, Error *error) {
    Query column = query_start(
        empty,
        "SELECT c.name, coalesce(c.dflt_value, 'NULL'), iif(c.name = 'id', ?1, f.\"table\"), c.\"notnull\""
        " FROM pragma_table_info(?1) c LEFT JOIN pragma_foreign_key_list(?1) f ON f.\"from\" = c.name ORDER BY c.cid",
        CELLS(cell_string(table->name)));
    while (query_next(&column)) {
        const ModelTable *target = model_table(model, query_text(&column, 2).bytes);
        PUSH(table->columns,
             (ModelColumn){copy_text(query_text(&column, 0)), copy_text(query_text(&column, 1)),
                           target ? (Index)(target - model->items) : NO_INDEX, query_integer(&column, 3) > 0});
    }
    const char *filter = layer_filter(table->name);
    table->filter = model_column(table, "layer_id") || strcmp(filter, OWN_ROWS) != 0 ? filter : NULL;
    return query_finish(&column, error);
}

static bool load_objects(Session *empty, Model *model, Error *error) {
    Query object = query_start(empty,
                               "SELECT name, sql, tbl_name FROM sqlite_master"
                               " WHERE name NOT GLOB 'sqlite_*' ORDER BY type = 'index', rowid",
                               NO_CELLS);
    while (query_next(&object)) {
        char *name = copy_text(query_text(&object, 0)), *sql = copy_text(query_text(&object, 1));
        const ModelTable *indexed = model_table(model, query_text(&object, 2).bytes);
        if (indexed)
            PUSH(model->items[indexed - model->items].indexes, (ModelIndex){name, sql});
        else
            PUSH(*model, (ModelTable){.name = name, .sql = sql});
    }
    return query_finish(&object, error);
}

static bool build(int version, Model *model, Error *error) {
    Session empty;
    bool ok = session_open_temporary(&empty, error), is_current = version == schema_version();
    ok = ok && (!is_current || session_run(&empty, embedded_text("schema/tables.sql"), error));
    for (int step = 1; ok && !is_current && step <= version; step++)
        ok = session_run(&empty, migration_to(step), error);
    ok = ok && load_objects(&empty, model, error);
    for (Index i = 0; ok && i < model->count; i++)
        ok = load_table(&empty, model, &model->items[i], error);
    session_close(&empty);
    return ok;
}

static void discard(Model *model) {
    for (Index i = 0; i < model->count; i++) {
        ModelTable *table = &model->items[i];
        for (Index column = 0; column < table->columns.count; column++) {
            free(table->columns.items[column].name);
            free(table->columns.items[column].initial);
        }
        for (Index index = 0; index < table->indexes.count; index++) {
            free(table->indexes.items[index].name);
            free(table->indexes.items[index].sql);
        }
        free(table->columns.items);
        free(table->indexes.items);
        free(table->name);
        free(table->sql);
    }
    free(model->items);
    *model = (Model){0};
}

bool model_load(int version, Model *model, Error *error) {
    static VECTOR(Model) by_version;
    while (by_version.count <= (Index)version)
        PUSH(by_version, (Model){0});
    Model *kept = &by_version.items[version];
    bool ok = kept->count || build(version, kept, error);
    if (!ok)
        discard(kept);
    *model = *kept;
    return ok;
}

void model_free(Model *model) {
    *model = (Model){0};
}
