/* Whether each change is real. */
#include "analysis/comparing/judging.h"
#include "analysis/comparing/statistics.h"

#define FALSE_DISCOVERY_RATE 0.05

/* The headlines are few and move together, so at the full rate they alone would fail one sound build in forty. */
#define HEADLINE_CAUTION 2
/* Sums that should be equal differ by about this share, from the order of adding them up. */
#define ROUNDING 1e-9

/* A total that a repeat lacks is 0 there, whereas a mean that it lacks was not observed. */
static Observations observed(const Change *change, const double *values, Index count, double *kept) {
    Observations observations = {kept, 0};
    for (Index i = 0; i < count; i++)
        if (!isnan(values[i]) || !change->is_mean)
            kept[observations.count++] = isnan(values[i]) ? 0 : values[i];
    return observations;
}

/* Noise scales with cost, so the test is on logarithms, unless a zero rules them out. */
static Test run_test(const Change *change, const double *values, const Side sides[SIDE_COUNT], double *scratch) {
    Observations base = observed(change, values, sides[BASE].repeats, scratch);
    Observations other = observed(change, values + sides[BASE].repeats, sides[NEW].repeats, scratch + base.count);
    Test test = {{mean_of(base), mean_of(other)}, NAN, NAN, NAN, NAN, NAN};
    if (fabs(test.mean[NEW] - test.mean[BASE]) <= ROUNDING * fabs(test.mean[BASE]))
        test.mean[NEW] = test.mean[BASE];
    if (!change->present[BASE] || !change->present[NEW] || base.count < 2 || other.count < 2)
        return test;
    bool on_logarithms = true;
    for (Index i = 0; i < base.count + other.count; i++)
        on_logarithms &= scratch[i] > 0;
    for (Index i = 0; on_logarithms && i < base.count + other.count; i++)
        scratch[i] = log(scratch[i]);
    Welch welch = welch_test(base, other);
    double scale = on_logarithms ? 1 : test.mean[BASE] > 0 ? 1 / test.mean[BASE] : (double)NAN;
    test.p = fabs(welch.difference * scale) <= ROUNDING ? 1 : welch.p;
    test.error = welch.error * scale;
    test.ci_low = 100 * (on_logarithms ? expm1(welch.low) : welch.low * scale);
    test.ci_high = 100 * (on_logarithms ? expm1(welch.high) : welch.high * scale);
    test.ci_low = test.ci_low < -100 ? -100 : test.ci_low;
    return test;
}

static bool has_own_typical(const Measurements *measurements, Index key) {
    return memcmp(values_of(measurements, TOTAL, key), values_of(measurements, TYPICAL, key),
                  measurements->repeats * sizeof(double)) != 0;
}

static Measure count_tests(const Measurements *measurements, Index key) {
    return has_own_typical(measurements, key) ? MEASURE_COUNT : TYPICAL;
}

static bool is_in_family(const Change *change, Index kind) {
    return change->kind == kind && change->structure == NO_INDEX && !isnan(change->tests[TOTAL].p);
}

/* Both tests of all the names of a kind are corrected together. */
static void correct_kind(Comparison *comparison, const Measurements *measurements, Index kind) {
    Change *changes = comparison->changes.items;
    double *p = allocate(comparison->changes.count, MEASURE_COUNT * sizeof *p);
    Index count = 0;
    for (Index key = 0; key < comparison->changes.count; key++)
        for (Measure measure = 0; is_in_family(&changes[key], kind) && measure < count_tests(measurements, key);
             measure++)
            p[count++] = changes[key].tests[measure].p;
    adjust_p_values(p, count);
    for (Index key = 0, next = 0; key < comparison->changes.count; key++)
        for (Measure measure = 0; is_in_family(&changes[key], kind) && measure < count_tests(measurements, key);
             measure++)
            changes[key].tests[measure].p_adjusted =
                fmin(1, p[next++] * (kind == KIND_HEADLINE ? HEADLINE_CAUTION : 1));
    free(p);
}

/* Noise never changes structure, so a name whose structure changed was not picked out by chance from many. */
static void correct_alone(Change *change, Measure tests) {
    for (Measure measure = 0; measure < tests && !isnan(change->tests[measure].p); measure++)
        change->tests[measure].p_adjusted = fmin(1, change->tests[measure].p * (double)tests);
}

static void decide(Change *change) {
    bool is_real[] = {change->tests[TOTAL].p_adjusted <= FALSE_DISCOVERY_RATE,
                      change->tests[TYPICAL].p_adjusted <= FALSE_DISCOVERY_RATE};
    change->basis = is_real[TYPICAL] && !is_real[TOTAL] ? TYPICAL : TOTAL;
    change->verdict = !change->present[BASE]                     ? VERDICT_ADDED
                      : !change->present[NEW]                    ? VERDICT_REMOVED
                      : isnan(change->tests[TOTAL].p)            ? VERDICT_UNTESTED
                      : !is_real[change->basis]                  ? VERDICT_UNCLEAR
                      : change_growth(change, change->basis) > 0 ? VERDICT_SLOWER
                                                                 : VERDICT_FASTER;
    double growth = change_growth(change, change->basis);
    if (change->replaces != NO_INDEX && change->verdict != VERDICT_UNCLEAR && growth != 0)
        change->cause = growth > 0 ? "a slower kernel" : "a faster kernel";
    else if ((change->verdict == VERDICT_UNCLEAR && change->structure == NO_INDEX) ||
             growth * change_delta(change) <= 0)
        change->cause = NULL;
}

/* A span that only wraps the program would dwarf the work, so it is no part of what shares are of. */
static void find_what_matters(Comparison *comparison) {
    double(*wholes)[SIDE_COUNT] = allocate(comparison->kinds.count, sizeof *wholes);
    Change *changes = comparison->changes.items;
    for (Index i = 0; i < comparison->changes.count; i++)
        for (int side = 0; side < SIDE_COUNT; side++) {
            double *whole = &wholes[changes[i].kind][side], value = change_value(&changes[i], side);
            *whole = changes[i].kind == KIND_FUNCTION ? fmax(*whole, value) : *whole + value - changes[i].wrapper[side];
        }
    for (Index i = 0; i < comparison->changes.count; i++) {
        Change *change = &changes[i];
        change->whole = wholes[change->kind][BASE];
        change->matters = change->kind == KIND_HEADLINE;
        for (int side = 0; side < SIDE_COUNT; side++)
            change->matters |=
                change_value(change, side) > 0 &&
                100 * change_value(change, side) >= comparison->options.min_share * wholes[change->kind][side];
        /* A name that only a few repeats of one side have, such as a rare stall, is noise. */
        for (int side = 0; side < SIDE_COUNT; side++)
            change->matters &= change->present[!side] || 2 * change->present[side] > comparison->sides[side].repeats;
    }
    free(wholes);
}

void give_verdicts(Comparison *comparison, const Measurements *measurements) {
    double *scratch = allocate(measurements->repeats, sizeof *scratch);
    Change *changes = comparison->changes.items;
    for (Index key = 0; key < comparison->changes.count; key++) {
        changes[key].tests[TOTAL] =
            run_test(&changes[key], values_of(measurements, TOTAL, key), comparison->sides, scratch);
        changes[key].tests[TYPICAL] =
            has_own_typical(measurements, key)
                ? run_test(&changes[key], values_of(measurements, TYPICAL, key), comparison->sides, scratch)
                : changes[key].tests[TOTAL];
    }
    free(scratch);
    for (Index kind = 0; kind < comparison->kinds.count; kind++)
        correct_kind(comparison, measurements, kind);
    for (Index key = 0; key < comparison->changes.count; key++) {
        if (changes[key].structure != NO_INDEX)
            correct_alone(&changes[key], count_tests(measurements, key));
        decide(&changes[key]);
    }

    find_what_matters(comparison);
}
