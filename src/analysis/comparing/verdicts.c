/* Whether each change is real, among so many. */
#include "analysis/comparing/judging.h"
#include "analysis/comparing/statistics.h"

/* The headlines are few and move together, so at the full rate they alone would fail one sound build in forty. */
#define HEADLINE_CAUTION 2
/* Without repeats, a move that comes with this much growth is more than a move. */
#define UNTESTED_MOVE_PERCENT 50

/* Noise never changes structure, so a name whose structure changed was not picked out by chance from many. */
static bool is_in_family(const Change *change, const Measurements *measurements, Index kind, Measure measure) {
    return change->kind == kind && change->structure == NO_INDEX && !isnan(change->tests[measure].p) &&
           has_own_test(change, measurements, measure);
}

/* All the tests of all the names of a kind are corrected together. */
static void correct_kind(Comparison *comparison, const Measurements *measurements, Index kind) {
    Change *changes = comparison->changes.items;
    double *p = allocate(comparison->changes.count, MEASURE_COUNT * sizeof *p);
    Index count = 0;
    for (Index key = 0; key < comparison->changes.count; key++)
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            if (is_in_family(&changes[key], measurements, kind, measure))
                p[count++] = changes[key].tests[measure].p;
    adjust_p_values(p, count);
    for (Index key = 0, next = 0; key < comparison->changes.count; key++)
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            if (is_in_family(&changes[key], measurements, kind, measure))
                changes[key].tests[measure].p_adjusted =
                    fmin(1, p[next++] * (kind == KIND_HEADLINE ? HEADLINE_CAUTION : 1));
    free(p);
}

static void finish_correcting(Change *change, const Measurements *measurements) {
    int tests = 0;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        tests += has_own_test(change, measurements, measure);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (!has_own_test(change, measurements, measure))
            change->tests[measure].p_adjusted = change->tests[TOTAL].p_adjusted;
        else if (change->structure != NO_INDEX && !isnan(change->tests[measure].p))
            change->tests[measure].p_adjusted = fmin(1, change->tests[measure].p * tests);
}

/* Nothing is slower or faster by more than its total allows. A frame's total is of ops, and so allows anything. */
static Measure choose_basis(const Change *change) {
    double typical = change_growth(change, TYPICAL), own = change_growth(change, OWN);
    if (is_real(change, TOTAL) &&
        (change->kind != KIND_FRAME || !is_real(change, OWN) || own * change_delta(change) > 0))
        return TOTAL;
    if (is_real(change, OWN) &&
        (change->kind == KIND_FRAME || (own > 0 ? most_growth(change) > 0 : least_growth(change) < 0)))
        return OWN;
    return is_real(change, TYPICAL) && typical <= most_growth(change) && typical >= least_growth(change) ? TYPICAL
                                                                                                         : TOTAL;
}

/* What took another's place is judged together with it. */
static void decide_on_move(const Comparison *comparison, Change *change) {
    bool has_grown = change_growth(change, OWN) > 0 &&
                     (comparison->tested ? is_real(change, OWN)
                                         : is_beyond_chance(comparison, change, OWN) &&
                                               change_percent(change, OWN) > UNTESTED_MOVE_PERCENT);
    change->basis = OWN;
    change->verdict = !has_grown ? VERDICT_MOVED : comparison->tested ? VERDICT_SLOWER : VERDICT_UNTESTED;
    change->cause = NULL;
}

static void decide(Change *change) {
    change->basis = choose_basis(change);
    double growth = change_growth(change, change->basis);
    change->verdict = !change->present[BASE]            ? VERDICT_ADDED
                      : !change->present[NEW]           ? VERDICT_REMOVED
                      : isnan(change->tests[TOTAL].p)   ? VERDICT_UNTESTED
                      : !is_real(change, change->basis) ? VERDICT_UNCLEAR
                      : growth > 0                      ? VERDICT_SLOWER
                                                        : VERDICT_FASTER;
    if (change->replaces != NO_INDEX && change->verdict != VERDICT_UNCLEAR && growth != 0)
        change->cause = growth > 0 ? "a slower kernel" : "a faster kernel";
    else if ((change->verdict == VERDICT_UNCLEAR && change->structure == NO_INDEX) ||
             growth * change_delta(change) <= 0)
        change->cause = NULL;
}

/* An innermost function moves with the function of its name, and a kernel that came or went with its op. */
static void mirror_move(const Comparison *comparison, Change *change) {
    const Change *leader = kind_is_leaf(change->kind) ? find_function_of(comparison, change) : NULL;
    if (change->kind == KIND_KERNEL && change->caller != NO_INDEX && only_side(comparison, change) != SIDE_COUNT) {
        Index op = find_key(comparison, KIND_OP_GPU, change, comparison_text(comparison, change->caller));
        leader = op != NO_INDEX && comparison->changes.items[op].verdict == VERDICT_MOVED
                     ? &comparison->changes.items[op]
                     : NULL;
    }
    if (!leader)
        return;
    change->moved_from = leader->moved_from;
    change->verdict = leader->verdict == VERDICT_MOVED ? VERDICT_MOVED : change->verdict;
}

void give_verdicts(Comparison *comparison, const Measurements *measurements) {
    Change *changes = comparison->changes.items;
    for (Index kind = 0; kind < comparison->kinds.count; kind++)
        correct_kind(comparison, measurements, kind);
    for (Index key = 0; key < comparison->changes.count; key++) {
        finish_correcting(&changes[key], measurements);
        if (changes[key].moved_from != NO_INDEX)
            decide_on_move(comparison, &changes[key]);
        else if (changes[key].verdict != VERDICT_MOVED)
            decide(&changes[key]);
    }
    for (Index key = 0; key < comparison->changes.count; key++)
        mirror_move(comparison, &changes[key]);
}

const Change *find_function_of(const Comparison *comparison, const Change *leaf) {
    Index key = find_key(comparison, KIND_FUNCTION, leaf, change_name(comparison, leaf));
    return key == NO_INDEX ? NULL : &comparison->changes.items[key];
}
