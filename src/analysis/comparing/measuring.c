#include "analysis/comparing/measuring.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/contents.h"
#include "analysis/pictures/weights.h"
#include "base/sort.h"
#include "session/catalog.h"
#include "session/sql/sql_source.h"
#include "session/writing/batch.h"

enum { KIND, NAME, UNIT, COUNT, VALUE, TYPICAL_VALUE, NATURE, DEPTH, SHAPES, TYPES, CALLER, DIRECTION };
enum { PARAMETER_COUNT = 3, LAYERS_AT_ONCE = 8 };

/* One layer on its way in. */
typedef struct {
    int side;
    const SideLayer *layer;

    Cell parameters[PARAMETER_COUNT];
} Source;

typedef struct {
    Session *session;
    Comparison *comparison;
    Measurements *measurements;
    Statements statements;
    Interner variant_keys;
    VECTOR(double) shares_in_repeat; /* By key: of the layers that gave the latest repeat its mean. */
    Buffer key;
} Measuring;

static bool is_alike(double a, double b) {
    return fabs(a - b) <= 1e-9 * fabs(a);
}

static void tally(Tally *tally, Index repeat, double amount) {
    if (!tally->repeats || tally->latest_repeat != repeat) {
        tally->varies |= tally->repeats && !is_alike(tally->first, tally->latest);
        tally->latest = 0;
        tally->latest_repeat = repeat;
        tally->repeats++;
    }
    tally->latest += amount;
    tally->sum += amount;
    tally->first = tally->repeats == 1 ? tally->latest : tally->first;
}

double constant_of(const Tally *tally, Index repeats) {
    bool is_constant =
        !tally->repeats || (tally->repeats == repeats && !tally->varies && is_alike(tally->first, tally->latest));
    return is_constant ? tally->first : (double)NAN;
}

/* A statement may leave out its last columns. */
static Cell cell_at(const Table *rows, Index row, Index column) {
    return column < rows->columns.count ? table_cell(rows, row, column) : NULL_CELL;
}

static Index text_at(Comparison *comparison, const Table *rows, Index row, Index column) {
    Cell cell = cell_at(rows, row, column);
    return cell.type == CELL_TEXT ? intern(&comparison->texts, cell.text) : NO_INDEX;
}

static bool has_nature(const Table *rows, Index row, const char *nature) {
    Cell cell = cell_at(rows, row, NATURE);
    return cell.type == CELL_TEXT && text_is(cell.text, nature);
}

static Change *find_change(Measuring *measuring, const Table *rows, Index row) {
    Comparison *comparison = measuring->comparison;
    Measurements *measurements = measuring->measurements;
    ChangeKey sort = {kind_named(&comparison->kinds, table_cell(rows, row, KIND).text),
                      intern(&comparison->units, table_cell(rows, row, UNIT).text)};
    measuring->key.length = 0;
    buffer_add(&measuring->key, KEY(sort));
    buffer_add(&measuring->key, table_cell(rows, row, NAME).text);
    Index key = intern(&comparison->keys, buffer_text(&measuring->key));
    if (key >= comparison->changes.count) {
        PUSH(comparison->changes, (Change){.kind = sort.kind,
                                           .key = key,
                                           .unit = sort.unit,
                                           .is_mean = has_nature(rows, row, "mean"),
                                           .is_occasional = has_nature(rows, row, "occasional"),
                                           .caller = NO_INDEX,
                                           .structure = NO_INDEX,
                                           .replaces = NO_INDEX});
        for (Index i = 0; i < measurements->repeats * MEASURE_COUNT; i++)
            PUSH(measurements->values[i % MEASURE_COUNT], NAN);
        for (int side = 0; side < SIDE_COUNT; side++)
            PUSH(measurements->calls[side], (Tally){0});
        PUSH(measuring->shares_in_repeat, 0);
    }
    return &comparison->changes.items[key];
}

static Variant *find_variant(Measuring *measuring, const Table *rows, Index row, Index change) {
    VariantKey key = {.key = change};
    Index *texts[] = {&key.shapes, &key.types, &key.caller, &key.direction};
    for (Index i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = text_at(measuring->comparison, rows, row, SHAPES + i);
    Index index = intern(&measuring->variant_keys, KEY(key));
    if (index >= measuring->measurements->variants.count)
        PUSH(measuring->measurements->variants, (Variant){.of = key});
    return &measuring->measurements->variants.items[index];
}

/* False if the value needs a divisor that the layer lacks. */
static bool add_row(Measuring *measuring, const Source *source, const Table *rows, Index row) {
    const Side *sides = measuring->comparison->sides;
    const SideLayer *layer = source->layer;
    int side = source->side;
    Change *change = find_change(measuring, rows, row);
    Cell typical = cell_at(rows, row, TYPICAL_VALUE), total = table_cell(rows, row, VALUE);
    double amounts[] = {cell_number(total), cell_number(typical.type == CELL_NULL ? total : typical)};
    bool divides = !change->is_mean && (amounts[TOTAL] != 0 || !isnan(layer->divisor));
    double weight = layer->share / (divides ? layer->divisor : 1),
           *shares = &measuring->shares_in_repeat.items[change->key];
    Index repeat = (side == NEW ? sides[BASE].repeats : 0) + layer->repeat;
    bool is_first = isnan(values_of(measuring->measurements, TOTAL, change->key)[repeat]);
    change->present[side] += is_first;
    *shares = (is_first ? 0 : *shares) + layer->share;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        double *value = &values_of(measuring->measurements, measure, change->key)[repeat];
        *value = is_first ? 0 : *value;
        /* A rank that lacks a total has 0 of it, but one that lacks a mean has no say in it. */
        *value += change->is_mean ? (amounts[measure] - *value) * (layer->share / *shares) : weight * amounts[measure];
    }
    double calls = weight * cell_number(table_cell(rows, row, COUNT));
    change->echo[side] += has_nature(rows, row, "echo") ? weight * amounts[TYPICAL] / sides[side].repeats : 0;
    change->wrapper[side] += has_nature(rows, row, "wrapper") ? weight * amounts[TOTAL] / sides[side].repeats : 0;
    if (cell_at(rows, row, DEPTH).type != CELL_NULL)
        change->depth = cell_number(table_cell(rows, row, DEPTH));
    tally(&measuring->measurements->calls[side].items[change->key], repeat, calls);
    Variant *variant = find_variant(measuring, rows, row, change->key);
    tally(&variant->calls[side], repeat, calls);
    variant->total[side] += weight * amounts[TOTAL];
    return !isnan(weight);
}

static bool fail_divisor(const Measuring *measuring, int64_t layer_id, Error *error) {
    const char *per = measuring->comparison->options.per;
    Buffer name = {0};
    if (catalog_name_of(measuring->session, layer_id, &name, error))
        error_set(
            error, ERROR_FAILED, 0,
            "cannot compare per %s: the layer %s has no %ss to divide by (the view layer_lengths shows what it has, and --kind can leave it out)",
            per, buffer_string(&name), per);
    buffer_free(&name);
    return false;
}

static bool add_rows(Measuring *measuring, const Source *source, const Table *rows, Error *error) {
    const char *kind = measuring->comparison->options.kind;
    for (Index row = 0; row < table_row_count(rows); row++)
        if ((!kind || text_is(table_cell(rows, row, KIND).text, kind)) &&
            !is_left_out(&measuring->comparison->versions, table_cell(rows, row, KIND).text,
                         table_cell(rows, row, NAME).text) &&
            !add_row(measuring, source, rows, row))
            return fail_divisor(measuring, source->layer->id, error);
    return true;
}

static bool prepare_source(const Measuring *measuring, Source *source, Error *error) {
    const CompareOptions *options = &measuring->comparison->options;
    bool only_steps = text_is(text_of(options->per), "step");
    bool ok = !only_steps || layer_has(measuring->session, source->layer->id, "steps", &only_steps, error);
    source->parameters[0] = cell_integer(source->layer->id);
    source->parameters[1] = cell_integer(only_steps);
    source->parameters[2] = cell_string(options->metric);
    return ok;
}

static bool read_sources(Measuring *measuring, Source *sources, Index count, Error *error) {
    const char *kind = measuring->comparison->options.kind;
    Index each = measuring->statements.list.count;
    Table *tables = allocate((size_t)count * each, sizeof *tables);
    BatchQueries queries = {0};
    bool ok = true;
    for (Index i = 0; ok && i < count * each; i++) {
        const Statement *statement = &measuring->statements.list.items[i % each];
        Source *source = &sources[i / each];
        ok = i % each || prepare_source(measuring, source, error);
        if (!kind || text_contains(statement_header(statement, "kinds"), kind))
            PUSH(queries,
                 (BatchQuery){statement->sql.bytes, NO_INDEX, &tables[i], NULL, {source->parameters, PARAMETER_COUNT}});
    }
    ok = ok && session_batch(measuring->session, &queries, error);
    for (Index i = 0; i < count * each; i++) {
        ok = ok && add_rows(measuring, &sources[i / each], &tables[i], error);
        table_free(&tables[i]);
    }
    free(queries.items);
    free(tables);
    return ok;
}

static bool read_side(Measuring *measuring, int side, Error *error) {
    const Side *own = &measuring->comparison->sides[side];
    bool ok = true;
    for (Index first = 0; ok && first < own->layers.count; first += LAYERS_AT_ONCE) {
        Source sources[LAYERS_AT_ONCE];
        Index count = (Index)smaller(LAYERS_AT_ONCE, own->layers.count - first);
        for (Index i = 0; i < count; i++)
            sources[i] = (Source){.side = side, .layer = &own->layers.items[first + i]};
        ok = read_sources(measuring, sources, count, error);
    }
    return ok;
}

static bool check_metrics(Session *session, const Side *side, const char *metric, Error *error) {
    for (Index i = 0; i < side->layers.count; i++)
        if (!check_metric(session, side->layers.items[i].id, side->name, metric, error))
            return false;
    return true;
}

static int by_key(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const Variant *)first)->of.key, ((const Variant *)second)->of.key);
}

bool measure_sides(Session *session, Comparison *comparison, Measurements *measurements, Error *error) {
    Measuring measuring = {.session = session, .comparison = comparison, .measurements = measurements};
    const Side *sides = comparison->sides;
    const char *metric = comparison->options.metric;
    measurements->repeats = sides[BASE].repeats + sides[NEW].repeats;
    bool ok = true;
    load_statements("schema/comparing/measures.sql", &measuring.statements);
    for (int side = 0; ok && side < SIDE_COUNT; side++)
        ok = check_metrics(session, &sides[side], metric, error) && read_side(&measuring, side, error);
    for (Index key = 0; key < comparison->changes.count; key++)
        for (int side = 0; side < SIDE_COUNT; side++)
            comparison->changes.items[key].count[side] = measurements->calls[side].items[key].sum / sides[side].repeats;
    SORT(measurements->variants, by_key, NULL);
    statements_free(&measuring.statements);
    interner_free(&measuring.variant_keys);
    free(measuring.shares_in_repeat.items);
    buffer_free(&measuring.key);
    return ok;
}

void measurements_free(Measurements *measurements) {
    for (int i = 0; i < MEASURE_COUNT; i++)
        free(measurements->values[i].items);
    for (int side = 0; side < SIDE_COUNT; side++)
        free(measurements->calls[side].items);
    free(measurements->variants.items);
}
