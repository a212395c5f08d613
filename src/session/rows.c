#include "session/rows.h"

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

bool has_lanes(const Layer *layer) {
    for (Index i = 0; i < layer->tracks.count; i++)
        if (layer->tracks.items[i].table_name)
            return true;
    return false;
}

bool write_table(Writer *w, const char *table, Index count, int64_t *first_id, MakeRow make) {
    if (count && first_id && !ids_reserve(w->session, table, count, first_id, w->error))
        return false;
    int64_t layer_id = strcmp(table, "op_kernel_map") == 0 ? NO_NUMBER : w->layer_id;
    Bulk bulk = {table, layer_id, first_id ? *first_id : NO_NUMBER, count, make_row, &(Maker){w, make}};
    return bulk_insert(w->session, &bulk, w->error);
}
