#include "session/upkeep/rederive.h"

#include <stdlib.h>
#include <xxhash.h>

#include "derive/derive.h"
#include "session/loader.h"
#include "session/sql/model.h"
#include "session/sql/query.h"
#include "session/writing/ids.h"
#include "session/writing/rows.h"

/* Of a table's rows, whatever their order. */
typedef struct {
    uint64_t hash;
    int64_t rows, first_id, last_id;
} Digest;

typedef struct {
    Writer writer;
    bool replaces;
    Buffer *tables;
} Rederiving;

/* SQLite stores a whole real as an integer, or the reverse, by the column's type. */
static uint64_t hash_cell(Cell cell, uint64_t hash) {
    if (cell.type == CELL_REAL && fabs(cell.real) < 0x1p63 && cell.real == floor(cell.real))
        cell = cell_integer((int64_t)cell.real);
    Text bytes = cell.type == CELL_TEXT ? cell.text : cell.type == CELL_NULL ? TEXT("") : KEY(cell.integer);
    return XXH3_64bits_withSeed(bytes.bytes, bytes.length, hash + cell.type);
}

/* Where other rows refer to these, a row's place counts too. */
static uint64_t hash_derived(RowSource *source, bool by_place) {
    uint64_t sum = 0;
    Row row;
    for (Index i = 0; i < source->rows->count; i++) {
        uint64_t hash = by_place ? i : 0;
        make_row(source, i, &row);
        for (size_t column = 0; column < row.count; column++)
            hash = hash_cell(row.cells[column], hash);
        sum += hash;
    }
    return sum;
}

static bool digest_stored(Writer *w, const char *table, bool by_place, Digest *digest) {
    Row first = {.count = 0};
    Buffer sql = {0};
    if (w->source.rows->count)
        make_row(&w->source, 0, &first);
    sql_add(&sql, "SELECT rowid");
    for (size_t i = 0; i < first.count; i++)
        sql_add(&sql, ", %s", first.columns[i]);
    sql_add(&sql, " FROM %s WHERE %s ORDER BY rowid", table, layer_filter(table));
    Query row = query_start(w->session, buffer_string(&sql), CELLS(cell_integer(w->layer_id)));
    for (*digest = (Digest){0}; query_next(&row); digest->rows++) {
        digest->last_id = query_integer(&row, 0);
        digest->first_id = digest->rows ? digest->first_id : digest->last_id;
        uint64_t hash = by_place ? (uint64_t)(digest->last_id - digest->first_id) : 0;
        for (size_t column = 0; column < first.count; column++)
            hash = hash_cell(query_cell(&row, (int)column + 1), hash);
        digest->hash += hash;
    }
    buffer_free(&sql);
    return query_finish(&row, w->error);
}

static void list_table(Buffer *tables, const char *table) {
    buffer_separate(tables, ", ");
    buffer_add_string(tables, table);
}

/* The last table first, since its rows may be found through those of the first. */
static bool delete_derived(const Writer *w, const char *const *tables, const Rewrite *rewrites, size_t count) {
    Buffer sql = {0};
    bool ok = true;
    for (; ok && count-- > 0; sql.length = 0) {
        sql_add(&sql, "DELETE FROM %s WHERE %s", tables[count], layer_filter(tables[count]));
        ok = rewrites[count].is_current ||
             session_execute(w->session, buffer_string(&sql), CELLS(cell_integer(w->layer_id)), w->error);
    }
    buffer_free(&sql);
    return ok;
}

static bool go_over_derivation(Rederiving *rederiving, size_t derivation) {
    Writer *w = &rederiving->writer;
    const char *const *tables = derivations[derivation].tables;
    Rewrite rewrites[MOST_DERIVED_TABLES] = {{0}};
    size_t count = 0;
    for (Digest stored; tables[count]; count++) {
        const Rows *rows = w->source.rows = &derived_rows(w->source.layer, derivation)[count];
        bool by_place = !count && tables[1];
        if (!digest_stored(w, tables[count], by_place, &stored))
            return false;
        if (!count)
            w->source.ids[RECORD_DERIVED].first = stored.first_id;
        bool is_same = stored.rows == rows->count && stored.hash == hash_derived(&w->source, by_place);
        if (!is_same)
            list_table(rederiving->tables, tables[count]);
        bool has_room = stored.rows == rows->count && stored.last_id - stored.first_id + 1 == stored.rows &&
                        strcmp(tables[count], "op_kernel_map") != 0;
        bool is_current = is_same && (!count || rewrites[0].is_current);
        rewrites[count] = (Rewrite){is_current, is_current || has_room ? stored.first_id : NO_NUMBER};
    }
    return !rederiving->replaces ||
           (delete_derived(w, tables, rewrites, count) && write_derived_rows(w, derivation, rewrites));
}

static bool go_over_intervals(Rederiving *rederiving, const Nesting *stored) {
    const Writer *w = &rederiving->writer;
    const RowSource *source = &w->source;
    bool ok = true, differs = false;
    for (Index i = 0; ok && i < source->layer->nesting.count; i++) {
        const Nesting *own = &source->layer->nesting.items[i];
        if (own->self_ns == stored[i].self_ns && own->parent == stored[i].parent &&
            own->parent_op == stored[i].parent_op && own->depth == stored[i].depth)
            continue;
        differs = true;
        ok =
            !rederiving->replaces ||
            session_execute(w->session,
                            "UPDATE intervals SET self_ns = ?, parent_id = ?, parent_op_id = ?, depth = ? WHERE id = ?",
                            CELLS(cell_integer(own->self_ns), record_id(source, RECORD_INTERVAL, own->parent),
                                  record_id(source, RECORD_INTERVAL, own->parent_op), cell_integer(own->depth),
                                  record_id(source, RECORD_INTERVAL, i)),
                            w->error);
    }
    if (differs)
        list_table(rederiving->tables, "intervals");
    return ok;
}

static bool go_over_launches(Rederiving *rederiving, const Launch *stored) {
    const Writer *w = &rederiving->writer;
    const RowSource *source = &w->source;
    bool ok = true, differs = false;
    for (Index i = 0; ok && i < source->layer->launches.count; i++) {
        const Launch *own = &source->layer->launches.items[i];
        if (own->step == stored[i].step && own->forward_op == stored[i].forward_op)
            continue;
        differs = true;
        ok = !rederiving->replaces ||
             session_execute(
                 w->session, "UPDATE launches SET step_interval_id = ?, forward_interval_id = ? WHERE id = ?",
                 CELLS(record_id(source, RECORD_INTERVAL, own->step),
                       record_id(source, RECORD_INTERVAL, own->forward_op), record_id(source, RECORD_LAUNCH, i)),
                 w->error);
    }
    if (differs)
        list_table(rederiving->tables, "launches");
    return ok;
}

static bool go_over_links(Rederiving *rederiving, Layer *layer) {
    Nesting *nesting =
        (Nesting *)copy_text((Text){(const char *)layer->nesting.items, layer->nesting.count * sizeof *nesting});
    Launch *launches =
        (Launch *)copy_text((Text){(const char *)layer->launches.items, layer->launches.count * sizeof *launches});
    derive_links_again(layer, false);
    bool ok = go_over_intervals(rederiving, nesting) && go_over_launches(rederiving, launches);
    free(nesting);
    free(launches);
    return ok;
}

/* Deriving adds a metric only if its row was deleted, and the weights need its id. */
static bool go_over_metrics(Rederiving *rederiving, Layer *layer) {
    Writer *w = &rederiving->writer;
    RecordIds *ids = &w->source.ids[RECORD_METRIC];
    bool ok = true;
    if (ids->stored.count < layer->metrics.count)
        list_table(rederiving->tables, "sample_metrics");
    while (ok && ids->stored.count < layer->metrics.count) {
        const Metric *metric = &layer->metrics.items[ids->stored.count];
        int64_t id = 0;
        ok =
            !rederiving->replaces ||
            (ids_reserve(w->session, "sample_metrics", 1, &id, w->error) &&
             session_execute(w->session,
                             "INSERT INTO sample_metrics (id, layer_id, name, unit, is_default) VALUES (?, ?, ?, ?, ?)",
                             CELLS(cell_integer(id), cell_integer(w->layer_id), string_cell(&w->source, metric->name),
                                   string_cell(&w->source, metric->unit), cell_integer(!ids->stored.count)),
                             w->error));
        PUSH(ids->stored, id);
    }
    return ok;
}

static bool rederive(Session *session, int64_t layer_id, bool replaces, Buffer *tables, Error *error) {
    Rederiving rederiving = {{.session = session, .error = error, .layer_id = layer_id}, replaces, tables};
    Layer *layer = layer_new();
    bool ok = load_layer(session, layer_id, derivation_needs(), layer, &rederiving.writer.source, error) &&
              go_over_links(&rederiving, layer);
    if (ok)
        derive_layer(layer, 1);
    ok = ok && go_over_metrics(&rederiving, layer);
    for (size_t i = 0; ok && i < DERIVATION_COUNT; i++)
        ok = go_over_derivation(&rederiving, i);
    row_source_free(&rederiving.writer.source);
    layer_free(layer);
    return ok;
}

bool compare_derived(Session *session, int64_t layer_id, Buffer *tables, Error *error) {
    return rederive(session, layer_id, false, tables, error);
}

bool replace_derived(Session *session, int64_t layer_id, Buffer *tables, Error *error) {
    return rederive(session, layer_id, true, tables, error) &&
           session_execute(session, "UPDATE layers SET explanations = 1, derived_version = ?2 WHERE id = ?1",
                           CELLS(cell_integer(layer_id), cell_integer(RULES_VERSION)), error);
}

/* A summary keeps its stacks and their weights, which is all that this needs. */
static bool derive_for_summary(Session *session, int64_t layer_id, Buffer *tables, Error *error) {
    Rederiving rederiving = {{.session = session, .error = error, .layer_id = layer_id}, true, tables};
    Layer *layer = layer_new();
    bool ok = load_layer(session, layer_id, PART_STACKS, layer, &rederiving.writer.source, error);
    while (layer->derived.count < DERIVATION_COUNT * MOST_DERIVED_TABLES)
        PUSH(layer->derived, (Rows){0});
    derive_stack_totals(layer, derived_rows(layer, DERIVATION_stack_totals));
    ok = ok && go_over_derivation(&rederiving, DERIVATION_stack_totals);
    row_source_free(&rederiving.writer.source);
    layer_free(layer);
    return ok;
}

bool derive_older_layers(Session *session, Error *error) {
    Table older = {0};
    Buffer tables = {0};
    bool ok = session_table(session, "SELECT id, is_summary FROM layers WHERE derived_version < ?1",
                            CELLS(cell_integer(RULES_VERSION)), &older, error);
    for (Index row = 0; ok && row < table_row_count(&older); row++, tables.length = 0)
        ok = (table_cell(&older, row, 1).integer ? derive_for_summary : replace_derived)(
            session, table_cell(&older, row, 0).integer, &tables, error);
    table_free(&older);
    buffer_free(&tables);
    return ok;
}
