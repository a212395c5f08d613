#include "analysis/compare.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/measuring.h"
#include "analysis/statistics.h"
#include "base/number.h"
#include "base/sort.h"

#define FALSE_DISCOVERY_RATE 0.05
/* A factor is named as a cause when it makes up at least this share of the change. */
#define CAUSE_SHARE 0.25

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"slower", "faster", "unclear", "added", "removed", "untested"};
    return names[verdict];
}

Text change_name(const Comparison *comparison, const Change *change) {
    return text_from(interner_key(&comparison->keys, change->key), sizeof(ChangeKey));
}

Text change_unit(const Comparison *comparison, const Change *change) {
    return interner_key(&comparison->units, change->unit);
}

bool has_namesake(const Comparison *comparison, const Change *change, Index kind) {
    Buffer key = {0};
    buffer_add(&key, KEY(((ChangeKey){kind, change->unit})));
    buffer_add(&key, change_name(comparison, change));
    bool found = interner_find(&comparison->keys, buffer_text(&key)) != NO_INDEX;
    buffer_free(&key);
    return found;
}

const char *change_cause(const Comparison *comparison, const Change *change) {
    bool counts_calls =
        change->kind != KIND_HEADLINE && change->kind != KIND_SYMBOL && text_is(change_unit(comparison, change), "ns");
    double whole = log(change->value[NEW] / change->value[BASE]), calls = log(change->count[NEW] / change->count[BASE]);
    if (!counts_calls || change->verdict == VERDICT_UNCLEAR || !isfinite(whole) || whole == 0)
        return NULL;
    if (calls / whole < CAUSE_SHARE)
        return whole > 0 ? "slower calls" : "faster calls";
    if (calls / whole > 1 - CAUSE_SHARE)
        return whole > 0 ? "more calls" : "fewer calls";
    return whole > 0 ? "more, slower calls" : "fewer, faster calls";
}

/* A total that a repeat lacks is 0 there, whereas a mean that it lacks was not observed. */
static Observations observed(const Change *change, double *values, Index count) {
    Index kept = 0;
    for (Index i = 0; i < count; i++)
        if (!isnan(values[i]) || !change->is_mean)
            values[kept++] = isnan(values[i]) ? 0 : values[i];
    return (Observations){values, kept};
}

static bool all_positive(Observations observations) {
    for (Index i = 0; i < observations.count; i++)
        if (observations.values[i] <= 0)
            return false;
    return true;
}

/* Noise scales with cost, so the test is on logarithms, unless a zero rules them out. */
static void test_change(Change *change, double *values, const Side sides[SIDE_COUNT]) {
    Observations base = observed(change, values, sides[BASE].repeats);
    Observations other = observed(change, values + sides[BASE].repeats, sides[NEW].repeats);
    change->value[BASE] = mean_of(base);
    change->value[NEW] = mean_of(other);
    double to_percent = change->value[BASE] > 0 ? 100 / change->value[BASE] : (double)NAN;
    change->percent = change_delta(change) * to_percent;
    change->ci_low = change->ci_high = change->p = change->p_adjusted = NAN;
    change->verdict = !change->present[BASE]  ? VERDICT_ADDED
                      : !change->present[NEW] ? VERDICT_REMOVED
                                              : VERDICT_UNTESTED;
    if (change->verdict != VERDICT_UNTESTED || base.count < 2 || other.count < 2)
        return;
    bool on_logarithms = all_positive(base) && all_positive(other);
    for (Index i = 0; on_logarithms && i < sides[BASE].repeats + sides[NEW].repeats; i++)
        values[i] = log(values[i]);
    Welch welch = welch_test(base, other);
    change->p = welch.p;
    change->ci_low = on_logarithms ? 100 * expm1(welch.low) : welch.low * to_percent;
    change->ci_high = on_logarithms ? 100 * expm1(welch.high) : welch.high * to_percent;
}

static void give_verdicts(Comparison *comparison, Index kind) {
    Change *changes = comparison->changes.items;
    double *p = allocate(comparison->changes.count, sizeof *p);
    Index tested = 0;
    for (Index i = 0; i < comparison->changes.count; i++)
        if (changes[i].kind == kind && !isnan(changes[i].p))
            p[tested++] = changes[i].p;
    adjust_p_values(p, tested);
    for (Index i = 0, next = 0; i < comparison->changes.count; i++) {
        if (changes[i].kind != kind || isnan(changes[i].p))
            continue;
        changes[i].p_adjusted = p[next++];
        changes[i].verdict = changes[i].p_adjusted > FALSE_DISCOVERY_RATE ? VERDICT_UNCLEAR
                             : change_delta(&changes[i]) > 0              ? VERDICT_SLOWER
                                                                          : VERDICT_FASTER;
    }
    free(p);
}

static void gate(Change *change, const double kind_totals[SIDE_COUNT], const Comparison *comparison) {
    const CompareOptions *options = &comparison->options;
    bool is_headline = change->kind == KIND_HEADLINE;
    change->matters = is_headline;
    for (int side = 0; side < SIDE_COUNT; side++)
        change->matters |=
            change->value[side] > 0 && 100 * change->value[side] >= options->min_share * kind_totals[side];
    /* A name that only a few repeats of one side have, such as a rare stall, is noise. */
    for (int side = 0; side < SIDE_COUNT; side++)
        change->matters &= change->present[!side] || 2 * change->present[side] > comparison->sides[side].repeats;
    /* Multiplied out, so that any growth from nothing is above every limit. */
    double yardstick = change->verdict == VERDICT_ADDED ? kind_totals[BASE] : change->value[BASE];
    bool counts = change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_UNTESTED ||
                  (change->verdict == VERDICT_ADDED && !is_headline);
    change->fails = change->matters && counts && 100 * change_delta(change) > options->fail_above * yardstick;
}

static int urgency(const Change *change) {
    return change->fails ? 2 : change->matters && change->verdict != VERDICT_UNCLEAR && change_delta(change) != 0;
}

static int most_important_first(const void *first, const void *second, const void *comparison) {
    const Change *a = first, *b = second;
    if (a->kind != b->kind || a->kind == KIND_HEADLINE)
        return ORDER(a->kind, b->kind);
    if (urgency(a) != urgency(b))
        return ORDER(urgency(b), urgency(a));
    int order = ORDER(fabs(change_delta(b)), fabs(change_delta(a)));
    return order ? order : text_compare(change_name(comparison, a), change_name(comparison, b));
}

static void judge(Comparison *comparison, const Measurements *measurements) {
    const Side *sides = comparison->sides;
    double(*totals)[SIDE_COUNT] = allocate(comparison->kinds.count, sizeof *totals);
    for (Index i = 0; i < comparison->changes.count; i++) {
        Change *change = &comparison->changes.items[i];
        test_change(change, measurements->items + (size_t)i * (sides[BASE].repeats + sides[NEW].repeats), sides);
        for (int side = 0; side < SIDE_COUNT; side++) {
            change->count[side] /= sides[side].repeats;
            totals[change->kind][side] += change->value[side];
        }
    }
    for (Index kind = 0; kind < comparison->kinds.count; kind++)
        give_verdicts(comparison, kind);
    for (Index i = 0; i < comparison->changes.count; i++)
        gate(&comparison->changes.items[i], totals[comparison->changes.items[i].kind], comparison);
    free(totals);
    SORT(comparison->changes, most_important_first, comparison);
}

static void remark_on_headlines(Comparison *comparison) {
    Buffer remark = {0};
    for (Index i = 0; i < comparison->changes.count && !remark.length; i++) {
        const Change *change = &comparison->changes.items[i];
        Text name = change_name(comparison, change);
        if (change->kind == KIND_HEADLINE && (!change->present[BASE] || !change->present[NEW]))
            buffer_printf(&remark, "Warning: the sides are not alike: %s has no %.*s. Did its capture fail?",
                          comparison->sides[change->present[BASE] ? NEW : BASE].name, QUOTED(name));
    }
    if (remark.length)
        PUSH(comparison->remarks, copy_text(buffer_text(&remark)));
    buffer_free(&remark);
}

static void remark_on_copies(Comparison *comparison, const Side *side) {
    Buffer remark = {0};
    buffer_printf(&remark, "Warning: %u of the %u repeats of %s %s of another, and left out.", side->copies,
                  side->copies + side->repeats, side->name, side->copies == 1 ? "is a copy" : "are copies");
    if (side->copies)
        PUSH(comparison->remarks, copy_text(buffer_text(&remark)));
    buffer_free(&remark);
}

static void remark_on_repeats(Comparison *comparison) {
    for (int side = 0; side < SIDE_COUNT; side++)
        remark_on_copies(comparison, &comparison->sides[side]);
    Index fewest = (Index)smaller(comparison->sides[BASE].repeats, comparison->sides[NEW].repeats);
    comparison->tested = fewest > 1;
    if (fewest == 1)
        PUSH(
            comparison->remarks,
            copy_text(TEXT(
                "These differences are untested: one capture cannot show the noise between runs. For a verdict, import "
                "several repeats of each side (five is good) with tsdb import --run NAME, and compare the runs.")));
    if (fewest == 1 && !isnan(comparison->options.fail_above))
        PUSH(comparison->remarks, copy_text(TEXT("With no repeats, --fail-above goes by the difference alone.")));
    if (fewest == 2)
        PUSH(comparison->remarks,
             copy_text(TEXT("With only two repeats on a side, few changes can be told from noise; five is good.")));
}

bool compare(Session *session, const CompareOptions *options, Comparison *comparison, Error *error) {
    *comparison = (Comparison){.options = *options};
    Measurements measurements = {0};
    bool ok = side_load(session, options->names[BASE], options->per, &comparison->sides[BASE], error) &&
              side_load(session, options->names[NEW], options->per, &comparison->sides[NEW], error) &&
              find_unlikeness(session, comparison->sides, options->per, &comparison->remarks, error) &&
              measure_sides(session, comparison, &measurements, error);
    if (ok && options->kind && !comparison->changes.count)
        ok = fail(error, "neither side has costs of the kind %s", options->kind);
    if (ok) {
        judge(comparison, &measurements);
        remark_on_headlines(comparison);
        remark_on_repeats(comparison);
    }
    free(measurements.items);
    return ok;
}

void comparison_free(Comparison *comparison) {
    for (Index i = 0; i < comparison->remarks.count; i++)
        free(comparison->remarks.items[i]);
    free(comparison->remarks.items);
    free(comparison->sides[BASE].layers.items);
    free(comparison->sides[NEW].layers.items);
    free(comparison->changes.items);
    interner_free(&comparison->keys);
    interner_free(&comparison->units);
    kinds_free(&comparison->kinds);
}
