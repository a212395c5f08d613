#include "analysis/comparing/measuring.h"

#include "analysis/comparing/sources.h"
#include "analysis/contents.h"
#include "base/sort.h"
#include "session/catalog.h"
#include "session/sql/batch.h"

enum { KIND, NAME, UNIT, COUNT, VALUE, TYPICAL_VALUE, NATURE, FIRST_OF_VARIANT };
enum { LAYERS_AT_ONCE = 8 };

/* A statement may leave out its last columns. */
static Cell cell_at(const Table *rows, Index row, Index column) {
    return column < rows->columns.count ? table_cell(rows, row, column) : NULL_CELL;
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

static Cost cost_at(Comparison *comparison, const Table *rows, Index row, double grain) {
    static const char *const natures[NATURE_COUNT] = {"",     "mean", "occasional", "wall",   "length",
                                                      "work", "step", "echo",       "wrapper"};
    Cell typical = cell_at(rows, row, TYPICAL_VALUE), total = table_cell(rows, row, VALUE);
    Cost cost = {.kind = kind_named(&comparison->kinds, table_cell(rows, row, KIND).text),
                 .name = table_cell(rows, row, NAME).text,
                 .unit = table_cell(rows, row, UNIT).text,
                 .count = cell_number(table_cell(rows, row, COUNT)),
                 .total = cell_number(total),
                 .typical = cell_number(typical.type == CELL_NULL ? total : typical)};
    cost.grain = cost.kind == KIND_SYMBOL || kind_drills_down(cost.kind) ? grain : 0;
    for (Nature nature = 1; nature < NATURE_COUNT; nature++)
        cost.nature = text_is(cell_words(cell_at(rows, row, NATURE)), natures[nature]) ? nature : cost.nature;
    for (Index i = 0; i < COUNT_OF(cost.variant); i++)
        cost.variant[i] = cell_words(cell_at(rows, row, FIRST_OF_VARIANT + i));
    return cost;
}

/* Time that an op lent to the Python frames inside it is theirs to be blamed for. */
static bool add_places(Measuring *measuring, const Source *source, Error *error) {
    enum { PLACE_KIND, PLACE_NAME, PLACE, IS_BACKWARD, PLACE_TOTAL, IS_LENT };
    Comparison *comparison = measuring->comparison;
    Query row = query_file(measuring->session, "schema/comparing/places.sql", (Cells){source->parameters, 2});
    while (query_next(&row)) {
        Cost cost = {.kind = kind_named(&comparison->kinds, query_text(&row, PLACE_KIND)),
                     .name = query_text(&row, PLACE_NAME),
                     .unit = TEXT("ns")};
        Index key = add_cost(measuring, source, &cost), place = text_index(comparison, query_text(&row, PLACE));
        double total = query_real(&row, PLACE_TOTAL),
               scale = source->layer->share / source->layer->divisor / comparison->sides[source->side].repeats;
        bool is_frame = cost.kind == KIND_FRAME, is_lent = query_integer(&row, IS_LENT) == 1;
        for (Measure measure = 0; key != NO_INDEX && is_lent && is_measured(measuring, KIND_FRAME) && measure < OWN;
             measure++)
            comparison->changes.items[key].echo[measure][source->side] += total * scale;
        if (key != NO_INDEX && !is_lent)
            add_charge(measuring, source,
                       (Charge){.key = key,
                                .callers = NO_INDEX,
                                .through = is_frame ? place : NO_INDEX,
                                .place = is_frame ? NO_INDEX : place,
                                .thread = NO_INDEX,
                                .is_backward = query_integer(&row, IS_BACKWARD) == 1,
                                .amount = total});
    }
    return query_finish(&row, error);
}

static bool add_source(Measuring *measuring, const Source *source, const Table *tables, Error *error) {
    double grain = 0;
    if (source->metric) {
        Query sample = query_file(measuring->session, "schema/comparing/grain.sql", (Cells){source->parameters, 3});
        grain = query_next(&sample) ? fmax(0, query_real(&sample, 0)) : 0;
        if (!query_finish(&sample, error))
            return false;
    }
    for (Index i = 0; i < measuring->statements.list.count; i++)
        for (Index row = 0; row < table_row_count(&tables[i]); row++) {
            Cost cost = cost_at(measuring->comparison, &tables[i], row, grain);
            add_cost(measuring, source, &cost);
        }
    bool walks = source->metric && (is_measured(measuring, KIND_FUNCTION) || is_measured(measuring, KIND_WAIT));
    return (!walks || add_stack_costs(measuring, source, grain, error)) &&
           (!measuring->measurements->is_for_judging || add_places(measuring, source, error)) &&
           (!measuring->lacks_divisor || fail_divisor(measuring, source->layer->id, error));
}

/* As schema/comparing/measures.sql lists them. */
static bool set_parameters(const Measuring *measuring, Source *source, bool by_medians, Error *error) {
    const CompareOptions *options = &measuring->comparison->options;
    bool only_steps = text_is(text_of(options->per), "step");
    bool ok = !only_steps || layer_has(measuring->session, source->layer->id, "steps", &only_steps, error);
    const Cell parameters[PARAMETER_COUNT] = {cell_integer(source->layer->id),
                                              cell_integer(only_steps),
                                              cell_string(source->metric),
                                              cell_integer(by_medians),
                                              cell_string(source->shown_metric),
                                              cell_string(options->per),
                                              cell_string(options->drill.globs[DRILL_CALLERS]),
                                              cell_string(options->drill.globs[DRILL_CALLEES]),
                                              cell_string(options->drill.globs[DRILL_LINES])};
    memcpy(source->parameters, parameters, sizeof parameters);
    return ok;
}

static bool gives_what_is_wanted(const Measuring *measuring, const Statement *statement, const Source *source) {
    const CompareOptions *options = &measuring->comparison->options;
    for (Text kinds = statement_header(statement, "kinds"); kinds.length;) {
        Index kind = kind_named(&measuring->comparison->kinds, text_take_word(&kinds));
        if (is_measured(measuring, kind) &&
            (!kind_drills_down(kind) || (source->metric && options->drill.globs[kind - KIND_CALLER])))
            return true;
    }
    return false;
}

static bool read_sources(Measuring *measuring, const Source *sources, Index count, Error *error) {
    Index each = measuring->statements.list.count;
    Table *tables = allocate((size_t)count * each, sizeof *tables);
    BatchQueries queries = {0};
    for (Index i = 0; i < count * each; i++) {
        const Statement *statement = &measuring->statements.list.items[i % each];
        if (gives_what_is_wanted(measuring, statement, &sources[i / each]))
            PUSH(
                queries,
                (BatchQuery){
                    statement->sql.bytes, NO_INDEX, &tables[i], NULL, {sources[i / each].parameters, PARAMETER_COUNT}});
    }
    bool ok = session_batch(measuring->session, &queries, NULL, error);
    for (Index i = 0; ok && i < count; i++)
        ok = add_source(measuring, &sources[i], &tables[(size_t)i * each], error);
    for (Index i = 0; i < count * each; i++)
        table_free(&tables[i]);
    free(queries.items);
    free(tables);
    return ok;
}

/* A summary from an older version has only the median call, and like must be compared with like. A history is searched
 * by medians too: a busy machine moves them least, and one that flips does not stand out from its neighbours. */
static bool prepare_sources(const Measuring *measuring, Sources *sources, Error *error) {
    Buffer ids = {0};
    int64_t by_medians = 0;
    add_layer_ids(&ids, measuring->comparison->sides, SIDE_COUNT);
    bool ok =
        check_drill_down(measuring->session, buffer_text(&ids), &measuring->comparison->options.drill, error) &&
        list_sources(measuring->session, measuring->comparison, sources, error) &&
        session_integer(
            measuring->session,
            "SELECT count(*) FROM json_each(?1) listed WHERE (SELECT trimmed_ns IS NULL FROM call_groups WHERE layer_id = listed.value)",
            CELLS(cell_text(buffer_text(&ids))), &by_medians, error);
    for (Index i = 0; ok && i < sources->count; i++)
        ok = set_parameters(measuring, &sources->items[i], by_medians > 0 || !measuring->measurements->is_for_judging,
                            error);
    buffer_free(&ids);
    return ok;
}

static int by_key(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const Variant *)first)->of.key, ((const Variant *)second)->of.key);
}

bool measure_sides(Session *session, Comparison *comparison, Measurements *measurements, Error *error) {
    Measuring measuring = {.session = session, .comparison = comparison, .measurements = measurements};
    const Side *sides = comparison->sides;
    Sources sources = {0};
    measurements->repeats = sides[BASE].repeats + sides[NEW].repeats;
    load_statements("schema/comparing/measures.sql", &measuring.statements);
    kind_named(&comparison->kinds, TEXT("headline"));
    bool ok = prepare_sources(&measuring, &sources, error);
    for (Index first = 0; ok && first < sources.count; first += LAYERS_AT_ONCE)
        ok = read_sources(&measuring, sources.items + first, (Index)smaller(LAYERS_AT_ONCE, sources.count - first),
                          error);
    sources_free(&sources);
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
    free(measurements->charges.items);
    free(measurements->structures.items);
    interner_free(&measurements->paths);
}
