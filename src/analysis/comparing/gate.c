/* --fail-above. A gate that could not have seen a change of that size does not say that there is none. */
#include "analysis/comparing/judging.h"

/* A change shows in four tries of five once it is this many standard errors large, or this many times the half-width
 * of its interval, which allows for few repeats. */
#define VISIBLE_ERRORS 2.8
#define VISIBLE_MARGINS 1.4
/* Where --kind leaves out the headlines, names with this share of the kind stand in for them. */
#define LEADING_SHARE 0.1

/* Multiplied out, so that any growth from nothing is above every limit. */
static bool exceeds_limit(const Comparison *comparison, const Change *change, Measure measure) {
    bool is_new_name = change->verdict == VERDICT_ADDED && change->kind != KIND_HEADLINE;
    double growth = measure == OWN && change->guilt > 0 ? change->guilt : change_growth(change, measure);
    return 100 * growth >
           comparison->options.fail_above * (is_new_name ? change->whole : change->tests[measure].estimate[BASE]);
}

static bool trips(const Comparison *comparison, const Change *change) {
    bool counts =
        change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_UNTESTED || change->verdict == VERDICT_ADDED;
    if (!counts || !change->matters || change->nature == NATURE_LENGTH || comparison->is_blind)
        return false;
    if (change->blame && change->blamed_by == OWN && exceeds_limit(comparison, change, OWN))
        return true;
    /* An innermost function that is a library's, or a helper, is only where another's growth shows. */
    const Change *function =
        kind_is_leaf(change->kind) && !comparison->options.kind ? find_function_of(comparison, change) : NULL;
    bool is_excused =
        function && function->guilt <= 0 && (comparison->tested || function->grain[NEW] > 0 || !function->has_own);
    return !is_excused && (change->blame || counts_on_its_own(comparison, change)) &&
           is_beyond_chance(comparison, change, change->basis) && exceeds_limit(comparison, change, change->basis);
}

void mark_failures(Comparison *comparison) {
    for (Index i = 0; i < comparison->changes.count; i++)
        comparison->changes.items[i].fails = trips(comparison, &comparison->changes.items[i]);
}

/* The most that the change could be, in percent. With no interval, anything that is there at all could be any size. */
static double upper_bound(const Comparison *comparison, const Change *change) {
    bool leads = comparison->changes.items[0].kind == KIND_HEADLINE
                     ? change->kind == KIND_HEADLINE
                     : change_value(change, BASE) >= LEADING_SHARE * change->whole;
    /* A second measure of time on the CPU, from samples, only adds their noise. */
    const Change *work = change->nature == NATURE_WORK ? find_headline(comparison, NATURE_WORK) : NULL;
    leads &= !work || work == change;
    if (!leads || change_value(change, NEW) == 0 || change->nature == NATURE_LENGTH || change->verdict == VERDICT_MOVED)
        return -INFINITY;
    return isnan(change->tests[TOTAL].ci_high)
               ? (double)INFINITY
               : fmax(change->tests[TOTAL].ci_high, mean_percent(&change->tests[TOTAL]));
}

static void estimate_repeats(Comparison *comparison) {
    Gate *gate = &comparison->gate;
    const Test *test = &gate->reason->tests[TOTAL];
    double repeats = 2 / (1.0 / comparison->sides[BASE].repeats + 1.0 / comparison->sides[NEW].repeats);
    double margin = test->ci_low > -100 ? (log1p(test->ci_high / 100) - log1p(test->ci_low / 100)) / 2
                                        : VISIBLE_ERRORS / VISIBLE_MARGINS * log1p(test->error);
    double needed = repeats * pow(VISIBLE_ERRORS * test->error / log1p(comparison->options.fail_above / 100), 2);
    gate->smallest_visible = 100 * expm1(VISIBLE_MARGINS * margin);
    gate->more_repeats = isfinite(needed) ? fmax(1, ceil(needed + 1 - repeats)) : (double)NAN;
}

void decide_gate(Comparison *comparison) {
    Gate *gate = &comparison->gate;
    *gate = (Gate){.smallest_visible = NAN, .more_repeats = NAN};
    if (isnan(comparison->options.fail_above))
        return;
    const Change *least_certain = NULL;
    double highest = comparison->options.fail_above;
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        gate->failures += change->fails;
        if (change->fails && (!gate->reason || change->blame == 1))
            gate->reason = change;
        if (upper_bound(comparison, change) > highest) {
            highest = upper_bound(comparison, change);
            least_certain = change;
        }
    }
    bool is_partial = comparison->versions.cause.length || comparison->is_blind;
    gate->outcome = gate->failures ? GATE_FAILED : least_certain || is_partial ? GATE_INCONCLUSIVE : GATE_PASSED;
    if (gate->outcome != GATE_INCONCLUSIVE || !comparison->tested || is_partial)
        return;
    gate->reason = least_certain;
    estimate_repeats(comparison);
}
