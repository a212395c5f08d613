#include "analysis/measuring.h"

#include <inttypes.h>
#include <stdlib.h>

#include "session/batch.h"
#include "session/catalog.h"

enum { COLUMN_KIND, COLUMN_NAME, COLUMN_UNIT, COLUMN_COUNT, COLUMN_VALUE, COLUMN_IS_TOTAL };

/* One layer's costs, or its headlines. */
typedef struct {
    int side;
    const SideLayer *layer;
    Buffer sql;
    Table rows;
} LayerCosts;

static Index find_change(Comparison *comparison, Measurements *measurements, const Table *rows, Index row,
                         Buffer *key) {
    ChangeKey sort = {kind_named(&comparison->kinds, table_cell(rows, row, COLUMN_KIND).text),
                      intern(&comparison->units, table_cell(rows, row, COLUMN_UNIT).text)};
    key->length = 0;
    buffer_add(key, KEY(sort));
    buffer_add(key, table_cell(rows, row, COLUMN_NAME).text);
    Index index = intern(&comparison->keys, buffer_text(key));
    if (index < comparison->changes.count)
        return index;
    PUSH(comparison->changes, (Change){.kind = sort.kind,
                                       .key = index,
                                       .unit = sort.unit,
                                       .is_mean = !table_cell(rows, row, COLUMN_IS_TOTAL).integer});
    for (Index i = 0; i < comparison->sides[BASE].repeats + comparison->sides[NEW].repeats; i++)
        PUSH(*measurements, NAN);
    return index;
}

static bool fail_divisor(Session *session, const Comparison *comparison, int64_t layer_id, Error *error) {
    Buffer name = {0};
    if (catalog_name_of(session, layer_id, &name, error))
        error_set(
            error, ERROR_FAILED, 0,
            "cannot compare per %s: the layer %s has no %ss to divide by (the view layer_lengths shows what it has, and --kind can leave it out)",
            comparison->options.per, buffer_string(&name), comparison->options.per);
    buffer_free(&name);
    return false;
}

/* False if a value needs a divisor that the layer lacks. */
static bool add_costs(Comparison *comparison, Measurements *measurements, const LayerCosts *costs) {
    const Side *sides = comparison->sides;
    const Table *rows = &costs->rows;
    int side = costs->side;
    Buffer key = {0};
    bool ok = true;
    for (Index row = 0; ok && row < table_row_count(rows); row++) {
        size_t index = find_change(comparison, measurements, rows, row, &key);
        Change *change = &comparison->changes.items[index];
        double value = cell_number(table_cell(rows, row, COLUMN_VALUE));
        bool divides = !change->is_mean && (value != 0 || !isnan(costs->layer->divisor));
        double weight = costs->layer->share / (divides ? costs->layer->divisor : 1);
        double *measured = &measurements->items[index * (sides[BASE].repeats + sides[NEW].repeats) +
                                                (side == NEW ? sides[BASE].repeats : 0) + costs->layer->repeat];
        if (isnan(*measured)) {
            *measured = change->layers_in_repeat = 0;
            change->present[side]++;
        }
        /* A rank that lacks a total has 0 of it, but one that lacks a mean has no say in it. */
        change->layers_in_repeat++;
        *measured += change->is_mean ? (value - *measured) / change->layers_in_repeat : weight * value;
        change->count[side] += weight * cell_number(table_cell(rows, row, COLUMN_COUNT));
        ok = !isnan(weight);
    }
    buffer_free(&key);
    return ok;
}

bool measure_sides(Session *session, Comparison *comparison, Measurements *measurements, Error *error) {
    static const char *const sources[] = {
        "SELECT 'headline' AS kind, name, unit, count, value, is_total FROM headlines WHERE true",
        "SELECT kind, name, unit, count - iif(unit = 'samples', idle_total, 0), total - idle_total, 1 FROM costs"
        " WHERE (idle_total = 0 OR total > idle_total)"};
    const char *kind = comparison->options.kind; /* One of KIND_CHOICES, so it needs no quoting. */
    LayerCosts *all_costs =
        allocate(COUNT_OF(sources) * (comparison->sides[BASE].layers.count + comparison->sides[NEW].layers.count),
                 sizeof *all_costs);
    BatchQueries queries = {0};
    for (size_t source = 0; source < COUNT_OF(sources); source++)
        for (int side = 0; side < SIDE_COUNT; side++)
            for (Index i = 0; i < comparison->sides[side].layers.count; i++) {
                LayerCosts *costs = &all_costs[queries.count];
                *costs = (LayerCosts){.side = side, .layer = &comparison->sides[side].layers.items[i]};
                buffer_printf(&costs->sql, "%s AND layer_id = %" PRId64, sources[source], costs->layer->id);
                if (kind)
                    buffer_printf(&costs->sql, " AND kind = '%s'", kind);
                PUSH(queries, (BatchQuery){buffer_string(&costs->sql), NO_INDEX, &costs->rows, NULL});
            }
    bool ok = session_batch(session, &queries, error);
    for (Index i = 0; i < queries.count; i++) {
        ok = ok && (add_costs(comparison, measurements, &all_costs[i]) ||
                    fail_divisor(session, comparison, all_costs[i].layer->id, error));
        buffer_free(&all_costs[i].sql);
        table_free(&all_costs[i].rows);
    }
    free(queries.items);
    free(all_costs);
    return ok;
}
