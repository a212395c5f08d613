/* Each change's tests, before any correction for their number. */
#include "analysis/comparing/judging.h"
#include "analysis/comparing/statistics.h"

/* Sums that should be equal differ by about this share, from the order of adding them up. */
#define ROUNDING 1e-9
/* One name in 15,000 is this many standard errors out by chance, and a profile has hundreds that matter. */
#define CHANCE_ERRORS 4.0
#define QUIET_NOISE 0.02

/* A total that a repeat lacks is 0 there, whereas a mean that it lacks was not observed. */
static Observations observed(const Change *change, const double *values, Index count, double *kept) {
    Observations observations = {kept, 0, 0};
    for (Index i = 0; i < count; i++)
        if (!isnan(values[i]) || !change_is_mean(change))
            kept[observations.count++] = isnan(values[i]) ? 0 : values[i];
    return observations;
}

/* One long repeat can take the mean to where the test does not go. The figures are then the test's own. */
static void follow_the_test(Test *test, const Observations logarithms[SIDE_COUNT]) {
    double percent = mean_percent(test), slack = 100 * sqrt(ROUNDING);
    if (percent >= test->ci_low - slack && percent <= test->ci_high + slack)
        return;
    for (int side = 0; side < SIDE_COUNT; side++)
        test->estimate[side] = exp(mean_of(logarithms[side]));
}

/* Noise scales with cost, so the test is on logarithms, unless a zero rules them out. */
static Test run_test(const Change *change, const double *values, const Side sides[SIDE_COUNT], double *scratch) {
    Observations seen[SIDE_COUNT] = {observed(change, values, sides[BASE].repeats, scratch)};
    seen[NEW] = observed(change, values + sides[BASE].repeats, sides[NEW].repeats, scratch + seen[BASE].count);
    double base = mean_of(seen[BASE]), other = mean_of(seen[NEW]);
    other = fabs(other - base) <= ROUNDING * fabs(base) ? base : other;
    Test test = {{base, other}, {base, other}, NAN, NAN, NAN, NAN, NAN};
    if ((base == 0 && !change->present[BASE]) || (other == 0 && !change->present[NEW]) || seen[BASE].count < 2 ||
        seen[NEW].count < 2)
        return test;
    bool on_logarithms = true;
    for (Index i = 0; i < seen[BASE].count + seen[NEW].count; i++)
        on_logarithms &= scratch[i] > 0;
    for (Index i = 0; on_logarithms && i < seen[BASE].count + seen[NEW].count; i++)
        scratch[i] = log(scratch[i]);
    for (int side = 0; side < SIDE_COUNT; side++)
        seen[side].least_variance =
            on_logarithms ? change->grain[side] / test.mean[side] : change->grain[side] * fabs(test.mean[side]);
    /* Two repeats often agree by luck, so they are taken to vary no less than the other side's, or than a quiet
     * machine. */
    for (int side = 0; side < SIDE_COUNT; side++)
        if (seen[side].count == 2 && seen[!side].count > 2)
            seen[side].least_variance =
                fmax(seen[side].least_variance,
                     fmax(variance_of(seen[!side]), pow(QUIET_NOISE * (on_logarithms ? 1 : test.mean[side]), 2)));
    Welch welch = welch_test(seen[BASE], seen[NEW]);
    double scale = on_logarithms ? 1 : base > 0 ? 1 / base : (double)NAN;
    test.p = fabs(welch.difference * scale) <= ROUNDING ? 1 : welch.p;
    test.error = welch.error * scale;
    test.ci_low = 100 * (on_logarithms ? expm1(welch.low) : welch.low * scale);
    test.ci_high = 100 * (on_logarithms ? expm1(welch.high) : welch.high * scale);
    test.ci_low = test.ci_low < -100 ? -100 : test.ci_low;
    if (on_logarithms)
        follow_the_test(&test, seen);
    return test;
}

static void test_measure(Comparison *comparison, const Measurements *measurements, Index key, Measure measure) {
    Change *change = &comparison->changes.items[key];
    double *scratch = allocate(measurements->repeats, sizeof *scratch);
    bool is_total = measure != TOTAL && !has_own_test(change, measurements, measure);
    change->tests[measure] = is_total
                                 ? change->tests[TOTAL]
                                 : run_test(change, values_of(measurements, measure, key), comparison->sides, scratch);
    free(scratch);
}

bool has_own_test(const Change *change, const Measurements *measurements, Measure measure) {
    return measure == TOTAL ||
           ((measure != OWN || change->has_own) &&
            memcmp(values_of(measurements, TOTAL, change->key), values_of(measurements, measure, change->key),
                   measurements->repeats * sizeof(double)) != 0);
}

void test_own_again(Comparison *comparison, const Measurements *measurements, Index key) {
    test_measure(comparison, measurements, key, OWN);
}

/* Each kind's whole on each side. A span that only wraps the program would dwarf the work, so it is no part of that. */
static void find_wholes(const Comparison *comparison, double (*wholes)[SIDE_COUNT]) {
    const Change *wall = find_headline(comparison, NATURE_WALL);
    double own_frames[SIDE_COUNT] = {0};
    for (Index i = 0; i < comparison->changes.count; i++)
        for (int side = 0; side < SIDE_COUNT; side++) {
            const Change *change = &comparison->changes.items[i];
            double *whole = &wholes[change->kind][side], value = change_value(change, side);
            *whole = kind_is_walked(change->kind) ? fmax(*whole, value) : *whole + value - change->wrapper[side];
            own_frames[side] += change->kind == KIND_FRAME && change->has_own ? change->tests[OWN].mean[side] : 0;
        }
    for (int side = 0; side < SIDE_COUNT; side++) {
        wholes[KIND_FUNCTION][side] =
            fmax(wholes[KIND_FUNCTION][side], wholes[KIND_SYMBOL][side] + wholes[KIND_STALL][side]);
        wholes[KIND_WAIT][side] = fmax(wholes[KIND_WAIT][side], wall ? change_value(wall, side) : 0);
        wholes[KIND_FRAME][side] =
            fmax(wholes[KIND_FRAME][side], own_frames[side] > 0 ? wholes[KIND_OP_CPU][side] + own_frames[side] : 0);
    }
}

static void find_what_matters(Comparison *comparison) {
    double(*wholes)[SIDE_COUNT] = allocate(comparison->kinds.count, sizeof *wholes);
    find_wholes(comparison, wholes);
    for (Index i = 0; i < comparison->changes.count; i++) {
        Change *change = &comparison->changes.items[i];
        change->whole = wholes[change->kind][BASE];
        change->matters = change->kind == KIND_HEADLINE;
        for (int side = 0; side < SIDE_COUNT; side++) {
            double value = fmax(change_value(change, side), change->tests[OWN].mean[side]);
            change->matters |= value > 0 && 100 * value >= comparison->options.min_share * wholes[change->kind][side];
        }
        /* A name that only a few repeats of one side have, such as a rare stall, is noise. */
        change->matters &=
            (change->present[BASE] && change->present[NEW]) || only_side(comparison, change) != SIDE_COUNT;
    }
    free(wholes);
}

void test_changes(Comparison *comparison, const Measurements *measurements) {
    for (Index key = 0; key < comparison->changes.count; key++)
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            test_measure(comparison, measurements, key, measure);
    find_what_matters(comparison);
}

int only_side(const Comparison *comparison, const Change *change) {
    int side = change->present[BASE] ? BASE : NEW;
    return !change->present[!side] && 2 * change->present[side] > comparison->sides[side].repeats ? side : SIDE_COUNT;
}

bool is_beyond_chance(const Comparison *comparison, const Change *change, Measure measure) {
    double variance = 0;
    for (int side = 0; side < SIDE_COUNT; side++)
        variance += fmax(change->grain[BASE], change->grain[NEW]) * fabs(change->tests[measure].mean[side]) /
                    comparison->sides[side].repeats;
    return fabs(change_growth(change, measure)) > CHANCE_ERRORS * sqrt(variance);
}

double most_growth(const Change *change) {
    const Test *total = &change->tests[TOTAL];
    return isnan(total->ci_high) ? change_delta(change)
                                 : fmax(total->estimate[BASE] * total->ci_high / 100, change_growth(change, TOTAL));
}

double least_growth(const Change *change) {
    const Test *total = &change->tests[TOTAL];
    return isnan(total->ci_low) ? change_delta(change)
                                : fmin(total->estimate[BASE] * total->ci_low / 100, change_growth(change, TOTAL));
}
