#include "session/rows.h"

#include "base/json.h"
#include "session/ids.h"

typedef struct {
    Writer *writer;
    MakeRow make;
} Maker;

static void make_row(void *context, Index i, Row *row) {
    const Maker *maker = context;
    maker->writer->scratch.length = 0;
    maker->make(maker->writer, i, row);
}

static void add_as_json(Maker *maker, const char *table, Index count) {
    Buffer *out = maker->writer->json;
    json_add_key(out, table);
    buffer_add_byte(out, '[');
    for (Index i = 0; i < count; i++) {
        Row row = {.count = 0};
        make_row(maker, i, &row);
        if (!row.count)
            continue;
        json_separate(out);
        buffer_add_byte(out, '{');
        for (size_t column = 0; column < row.count; column++)
            json_add_member(out, row.columns[column], row.cells[column]);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

bool has_lanes(const Layer *layer) {
    for (Index i = 0; i < layer->tracks.count; i++)
        if (layer->tracks.items[i].table_name)
            return true;
    return false;
}

bool write_table(Writer *w, const char *table, Index count, int64_t *first_id, MakeRow make) {
    if (w->json) {
        add_as_json(&(Maker){w, make}, table, count);
        return true;
    }
    if (count && first_id && !ids_reserve(w->session, table, count, first_id, w->error))
        return false;
    int64_t layer_id = strcmp(table, "op_kernel_map") == 0 ? NO_NUMBER : w->layer_id;
    Bulk bulk = {table, layer_id, first_id ? *first_id : NO_NUMBER, count, make_row, &(Maker){w, make}};
    return bulk_insert(w->session, &bulk, w->error);
}
