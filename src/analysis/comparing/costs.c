/* Adds each cost that was read to its change: in its repeat, and scaled by its layer's share and divisor. */
#include "analysis/comparing/sources.h"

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

static Change *find_change(Measuring *measuring, const Cost *cost) {
    Comparison *comparison = measuring->comparison;
    Measurements *measurements = measuring->measurements;
    ChangeKey sort = {cost->kind, intern(&comparison->units, cost->unit)};
    measuring->key.length = 0;
    buffer_add(&measuring->key, KEY(sort));
    buffer_add(&measuring->key, cost->name);
    Index key = intern(&comparison->keys, buffer_text(&measuring->key));
    if (key >= comparison->changes.count) {
        Change change = {.kind = sort.kind, .key = key, .unit = sort.unit};
        change.caller = change.structure = change.replaces = NO_INDEX;
        change.moved_from = change.moved_to = change.through = change.path = NO_INDEX;
        PUSH(comparison->changes, change);
        for (Index i = 0; i < measurements->repeats * MEASURE_COUNT; i++)
            PUSH(measurements->values[i % MEASURE_COUNT], NAN);
        for (Index i = 0; i < measurements->repeats; i++)
            PUSH(measurements->structures, 0);
        for (int side = 0; side < SIDE_COUNT; side++)
            PUSH(measurements->calls[side], (Tally){0});
        PUSH(measuring->shares_in_repeat, 0);
    }
    Change *change = &comparison->changes.items[key];
    change->nature = cost->nature && cost->nature < NATURE_ECHO ? cost->nature : change->nature;
    return change;
}

Index text_index(Comparison *comparison, Text text) {
    return text.bytes ? intern(&comparison->texts, text) : NO_INDEX;
}

static Variant *find_variant(Measuring *measuring, const Cost *cost, Index change) {
    VariantKey key = {.key = change};
    Index *texts[] = {&key.shapes, &key.types, &key.caller, &key.direction};
    for (Index i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = text_index(measuring->comparison, cost->variant[i]);
    Index index = intern(&measuring->variant_keys, KEY(key));
    if (index >= measuring->measurements->variants.count)
        PUSH(measuring->measurements->variants, (Variant){.of = key});
    return &measuring->measurements->variants.items[index];
}

static Index repeat_of(const Measuring *measuring, const Source *source) {
    return (source->side == NEW ? measuring->comparison->sides[BASE].repeats : 0) + source->layer->repeat;
}

/* The functions say which of the innermost ones moved, or are a library's. */
bool is_measured(const Measuring *measuring, Index kind) {
    const char *asked = measuring->comparison->options.kind;
    if (!asked)
        return !kind_is_walked(kind) || measuring->measurements->is_for_judging;
    Index own = kind_named(&measuring->comparison->kinds, text_of(asked));
    return kind == own || kind_drills_down(kind) ||
           (kind == KIND_FUNCTION && kind_is_leaf(own) && measuring->measurements->is_for_judging);
}

Index add_cost(Measuring *measuring, const Source *source, const Cost *cost) {
    Comparison *comparison = measuring->comparison;
    if (!is_measured(measuring, cost->kind) ||
        is_left_out(&comparison->versions, text_of(comparison->kinds.items[cost->kind].name), cost->name))
        return NO_INDEX;
    const SideLayer *layer = source->layer;
    int side = source->side;
    Change *change = find_change(measuring, cost);
    double amounts[] = {cost->total, cost->typical}, repeats = comparison->sides[side].repeats;
    bool divides = !change_is_mean(change) && (amounts[TOTAL] != 0 || !isnan(layer->divisor));
    double weight = layer->share / (divides ? layer->divisor : 1),
           *shares = &measuring->shares_in_repeat.items[change->key];
    Index repeat = repeat_of(measuring, source);
    bool is_first = isnan(values_of(measuring->measurements, TOTAL, change->key)[repeat]);
    change->present[side] += is_first;
    *shares = (is_first ? 0 : *shares) + layer->share;
    for (Measure measure = 0; measure < OWN; measure++) {
        double *value = &values_of(measuring->measurements, measure, change->key)[repeat];
        *value = is_first ? 0 : *value;
        /* A rank that lacks a total has 0 of it, but one that lacks a mean has no say in it. */
        *value +=
            change_is_mean(change) ? (amounts[measure] - *value) * (layer->share / *shares) : weight * amounts[measure];
        change->echo[measure][side] += cost->nature == NATURE_ECHO ? weight * amounts[measure] / repeats : 0;
    }
    change->wrapper[side] +=
        cost->nature == NATURE_WRAPPER || cost->nature == NATURE_STEP ? weight * amounts[TOTAL] / repeats : 0;
    change->grain[side] = fmax(change->grain[side], weight * cost->grain);
    tally(&measuring->measurements->calls[side].items[change->key], repeat, weight * cost->count);
    Variant *variant = find_variant(measuring, cost, change->key);
    tally(&variant->calls[side], repeat, weight * cost->count);
    variant->total[side] += weight * amounts[TOTAL];
    structures_of(measuring->measurements, change->key)[repeat] +=
        weight * cost->count * sqrt(2.0 + (double)(variant - measuring->measurements->variants.items));
    measuring->lacks_divisor |= isnan(weight);
    return change->key;
}

void add_own(Comparison *comparison, const Measurements *measurements, Index key, Index repeat, double amount) {
    double *own = &values_of(measurements, OWN, key)[repeat];
    *own = (isnan(*own) ? 0 : *own) + amount;
    comparison->changes.items[key].has_own = true;
}

void add_charge(Measuring *measuring, const Source *source, Charge charge) {
    Index kind = measuring->comparison->changes.items[charge.key].kind;
    charge.repeat = repeat_of(measuring, source);
    charge.amount *= source->layer->share / source->layer->divisor;
    if (isnan(charge.amount))
        return;
    PUSH(measuring->measurements->charges, charge);
    if (kind_is_walked(kind) || kind == KIND_FRAME)
        add_own(measuring->comparison, measuring->measurements, charge.key, charge.repeat, charge.amount);
}
