#include "analysis/measuring.h"

#include <inttypes.h>
#include <stdlib.h>

#include "session/batch.h"
#include "session/query.h"

enum { COLUMN_KIND, COLUMN_NAME, COLUMN_UNIT, COLUMN_COUNT, COLUMN_VALUE, COLUMN_IDLE, COLUMN_IS_TOTAL };

/* One layer's costs, or its headlines. */
typedef struct {
    int side;
    const SideLayer *layer;
    Buffer sql;
    Table rows;
} Reading;

static Index find_change(Comparison *comparison, Measurements *measurements, const Table *rows, Index row,
                         Buffer *key) {
    Kind kind = KIND_HEADLINE;
    while (kind + 1 < KIND_COUNT && !text_equals(kind_name(kind), table_cell(rows, row, COLUMN_KIND).text))
        kind++;
    key->length = 0;
    buffer_add_byte(key, (char)kind);
    buffer_add(key, table_cell(rows, row, COLUMN_NAME).text);
    Index index = intern(&comparison->keys, buffer_text(key));
    if (index < comparison->changes.count)
        return index;
    PUSH(comparison->changes, (Change){.kind = kind,
                                       .key = index,
                                       .in_samples = text_is(table_cell(rows, row, COLUMN_UNIT).text, "samples"),
                                       .is_mean = !table_cell(rows, row, COLUMN_IS_TOTAL).integer});
    for (Index i = 0; i < comparison->sides[BASE].repeats + comparison->sides[NEW].repeats; i++)
        PUSH(*measurements, NAN);
    return index;
}

static bool fail_divisor(Session *session, const Comparison *comparison, int64_t layer_id, Error *error) {
    Buffer name = {0};
    if (session_text(session, "SELECT name FROM layers WHERE id = ?1", CELLS(cell_integer(layer_id)), &name, error))
        error_set(
            error, ERROR_FAILED, 0,
            "cannot compare per %s: the layer %s has no %ss to divide by (the view layer_lengths shows what it has, and --kind can leave it out)",
            comparison->options.per, buffer_string(&name), comparison->options.per);
    buffer_free(&name);
    return false;
}

/* False if a value needs a divisor that the layer lacks. */
static bool add_reading(Comparison *comparison, Measurements *measurements, const Reading *reading) {
    const Side *sides = comparison->sides;
    const Table *rows = &reading->rows;
    int side = reading->side;
    Buffer key = {0};
    bool ok = true;
    for (Index row = 0; ok && row < table_row_count(rows); row++) {
        size_t index = find_change(comparison, measurements, rows, row, &key);
        Change *change = &comparison->changes.items[index];
        double value = cell_number(table_cell(rows, row, COLUMN_VALUE));
        bool divides = !change->is_mean && (value != 0 || !isnan(reading->layer->divisor));
        double weight = reading->layer->share / (divides ? reading->layer->divisor : 1);
        double *measured = &measurements->items[index * (sides[BASE].repeats + sides[NEW].repeats) +
                                                (side == NEW ? sides[BASE].repeats : 0) + reading->layer->repeat];
        if (isnan(*measured)) {
            *measured = change->layers_in_repeat = 0;
            change->present[side]++;
        }
        /* A rank that lacks a total has 0 of it, but one that lacks a mean has no say in it. */
        change->layers_in_repeat++;
        *measured += change->is_mean ? (value - *measured) / change->layers_in_repeat : weight * value;
        change->count[side] += weight * cell_number(table_cell(rows, row, COLUMN_COUNT));
        change->idle[side] += weight * cell_number(table_cell(rows, row, COLUMN_IDLE));

        ok = !isnan(weight);
    }
    buffer_free(&key);
    return ok;
}

bool measure_sides(Session *session, Comparison *comparison, Measurements *measurements, Error *error) {
    static const char *const sources[] = {
        "SELECT 'headline' AS kind, name, unit, count, value, 0, is_total FROM headlines",
        "SELECT kind, name, unit, count, total, idle_total, 1 FROM costs"};
    const char *kind = comparison->options.kind; /* One of COST_KINDS, so it needs no quoting. */
    Reading *readings =
        allocate(COUNT_OF(sources) * (comparison->sides[BASE].layers.count + comparison->sides[NEW].layers.count),
                 sizeof *readings);
    BatchQueries queries = {0};
    for (size_t source = 0; source < COUNT_OF(sources); source++)
        for (int side = 0; side < SIDE_COUNT; side++)
            for (Index i = 0; i < comparison->sides[side].layers.count; i++) {
                Reading *reading = &readings[queries.count];
                *reading = (Reading){.side = side, .layer = &comparison->sides[side].layers.items[i]};
                buffer_printf(&reading->sql, "%s WHERE layer_id = %" PRId64, sources[source], reading->layer->id);
                if (kind)
                    buffer_printf(&reading->sql, " AND kind = '%s'", kind);
                PUSH(queries, (BatchQuery){buffer_string(&reading->sql), NO_INDEX, &reading->rows, NULL});
            }
    bool ok = session_batch(session, &queries, error);
    for (Index i = 0; i < queries.count; i++) {
        ok = ok && (add_reading(comparison, measurements, &readings[i]) ||
                    fail_divisor(session, comparison, readings[i].layer->id, error));
        buffer_free(&readings[i].sql);
        table_free(&readings[i].rows);
    }
    free(queries.items);
    free(readings);
    return ok;
}
