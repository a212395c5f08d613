/* Why a cost changed, from the groups of like calls behind it. */
#include "analysis/comparing/judging.h"
#include "base/json.h"

/* A factor is named as a cause when it makes up at least this share of the change. */
#define CAUSE_SHARE 0.25

typedef struct {
    Comparison *comparison;
    Change *change;
    const Variant *first, *end;
} Variants;

bool counts_calls(const Comparison *comparison, const Change *change) {
    bool has_calls = !kind_only_explains(change->kind) || change->kind == KIND_MODULE || change->kind == KIND_FRAME;
    return has_calls && change->kind != KIND_HEADLINE && change->kind != KIND_SYMBOL &&
           text_is(change_unit(comparison, change), "ns");
}

static double mean_total(const Variants *variants, const Variant *variant, int side) {
    return variant->total[side] / variants->comparison->sides[side].repeats;
}

static double mean_calls(const Variants *variants, const Variant *variant, int side) {
    return variant->calls[side].sum / variants->comparison->sides[side].repeats;
}

/* The part of a change in a total that is owed to the number of calls. On logarithms the two factors add up. */
static double owed_to_calls(const double total[SIDE_COUNT], const double calls[SIDE_COUNT]) {
    double growth = total[NEW] - total[BASE];
    if (total[BASE] <= 0 || total[NEW] <= 0)
        return calls[BASE] == calls[NEW] ? 0 : growth;
    double mean = fabs(growth) < 1e-9 * total[BASE] ? total[BASE] : growth / log(total[NEW] / total[BASE]);
    return mean * log(calls[NEW] / calls[BASE]);
}

/* Groups that only one side has are pooled: calls that changed their shape are still the same calls. */
static const char *find_cause(const Variants *variants) {
    double growth = 0, by_calls = 0, pooled_total[SIDE_COUNT] = {0}, pooled_calls[SIDE_COUNT] = {0};
    for (const Variant *variant = variants->first; variant < variants->end; variant++) {
        double total[] = {mean_total(variants, variant, BASE), mean_total(variants, variant, NEW)};
        double calls[] = {mean_calls(variants, variant, BASE), mean_calls(variants, variant, NEW)};
        growth += total[NEW] - total[BASE];
        if (calls[BASE] > 0 && calls[NEW] > 0 && variant->of.shapes == NO_INDEX) {
            by_calls += owed_to_calls(total, calls);
            continue;
        }
        /* Of a shape that lost or gained calls, those that stayed are slower or faster, and the rest have moved. */
        double stayed = fmin(calls[BASE], calls[NEW]);
        for (int side = 0; side < SIDE_COUNT; side++) {
            pooled_calls[side] += calls[side] - stayed;
            pooled_total[side] += calls[side] > 0 ? total[side] * (1 - stayed / calls[side]) : 0;
        }
    }
    double share = (by_calls + owed_to_calls(pooled_total, pooled_calls)) / growth;
    if (!isfinite(share))
        return NULL;
    if (share < CAUSE_SHARE)
        return growth > 0 ? "slower calls" : "faster calls";
    if (share > 1 - CAUSE_SHARE)
        return growth > 0 ? "more calls" : "fewer calls";
    return growth > 0 ? "more, slower calls" : "fewer, faster calls";
}

static Index find_caller(const Variants *variants) {
    Index caller = NO_INDEX;
    double most = -1;
    for (const Variant *variant = variants->first; variant < variants->end; variant++) {
        double growth = fabs(mean_total(variants, variant, NEW) - mean_total(variants, variant, BASE));
        caller = growth > most ? variant->of.caller : caller;
        most = fmax(most, growth);
    }
    return caller;
}

/* Takes the next item of a JSON array whose opening bracket is gone. */
static Text take_item(Text *items) {
    return text_inside(text_trim(json_take_value(items)), "\"", "\"");
}

/* How many inputs differ between two lists. Adds the first as "A to B" if `out` is given. */
static int compare_inputs(const Comparison *comparison, Index before, Index after, Buffer *out) {
    Text lists[] = {text_from(comparison_text(comparison, before), 1),
                    text_from(comparison_text(comparison, after), 1)};
    int differences = 0;
    while (before != NO_INDEX && after != NO_INDEX && (lists[BASE].length || lists[NEW].length)) {
        Text was = take_item(&lists[BASE]), is = take_item(&lists[NEW]);
        if (text_equals(was, is) || differences++ || !out)
            continue;
        buffer_separate(out, ", ");
        buffer_printf(out, "%.*s to %.*s", QUOTED(was.length ? was : TEXT("nothing")),
                      QUOTED(is.length ? is : TEXT("nothing")));
    }
    return differences;
}

/* How many calls the group gained, if that is the same in every repeat; else NAN. */
static double constant_gain(const Variants *variants, const Variant *variant) {
    const Side *sides = variants->comparison->sides;
    double gain =
        constant_of(&variant->calls[NEW], sides[NEW].repeats) - constant_of(&variant->calls[BASE], sides[BASE].repeats);
    return fabs(gain) < 1e-9 ? 0 : gain;
}

/* Tells of the group that gained calls and grew most, against the most similar one that lost calls. */
static void describe_inputs(const Variants *variants, Buffer *out) {
    const Variant *gained = NULL, *lost = NULL;
    double most = 0, least = 0;
    for (const Variant *variant = variants->first; variant < variants->end; variant++) {
        double growth = mean_total(variants, variant, NEW) - mean_total(variants, variant, BASE);
        if (constant_gain(variants, variant) > 0 && (!gained || growth > most)) {
            gained = variant;
            most = growth;
        }
    }
    for (const Variant *variant = variants->first; gained && variant < variants->end; variant++) {
        if (!(constant_gain(variants, variant) < 0))
            continue;
        int shapes = compare_inputs(variants->comparison, variant->of.shapes, gained->of.shapes, NULL);
        /* Spellings that start alike differ in fewer dimensions. */
        Text was = comparison_text(variants->comparison, variant->of.shapes),
             is = comparison_text(variants->comparison, gained->of.shapes);
        double distance = shapes;
        for (size_t at = 0; at < was.length && at < is.length && was.bytes[at] == is.bytes[at]; at++)
            distance -= 1 / (double)(is.length + 1);
        if (!lost || distance < least) {
            lost = variant;
            least = distance;
        }
    }
    if (!lost)
        return;
    compare_inputs(variants->comparison, lost->of.shapes, gained->of.shapes, out);
    compare_inputs(variants->comparison, lost->of.types, gained->of.types, out);
}

static Index find_structure(const Variants *variants, const Measurements *measurements) {
    Comparison *comparison = variants->comparison;
    double calls[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++)
        calls[side] =
            constant_of(&measurements->calls[side].items[variants->change->key], comparison->sides[side].repeats);
    Buffer words = {0};
    if (fabs(calls[NEW] - calls[BASE]) > 1e-9 * calls[BASE])
        buffer_printf(&words, "calls %.7g to %.7g", calls[BASE], calls[NEW]);
    describe_inputs(variants, &words);
    Index structure = words.length ? intern(&comparison->texts, buffer_text(&words)) : NO_INDEX;
    buffer_free(&words);
    return structure;
}

/* Calls divided by seconds are a rate, which noise moves as well. */
static bool has_steady_divisor(const Comparison *comparison) {
    return !text_is(text_of(comparison->options.per), "second");
}

void find_causes(Comparison *comparison, const Measurements *measurements) {
    for (Index at = 0, end = 0; at < measurements->variants.count; at = end) {
        const Variant *all = measurements->variants.items;
        while (end < measurements->variants.count && all[end].of.key == all[at].of.key)
            end++;
        Change *change = &comparison->changes.items[all[at].of.key];
        Variants variants = {comparison, change, all + at, all + end};
        change->caller = find_caller(&variants);
        if (!counts_calls(comparison, change) || !change->present[BASE] || !change->present[NEW])
            continue;
        change->cause = find_cause(&variants);
        if (change->kind != KIND_STALL && has_steady_divisor(comparison))
            change->structure = find_structure(&variants, measurements);
    }
}
