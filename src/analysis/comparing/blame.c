/* Which three names are most to blame. */
#include "analysis/comparing/judging.h"
#include "derive/library.h"

/* A blamed name holds at least this share of all the growth that is blamed. */
#define LEAST_SHARE 0.05

static double grown_apart_from_echoes(const Change *change, Measure measure) {
    Measure echoed = measure == OWN ? TOTAL : measure;
    double growth = change_growth(change, measure), echo = change->echo[echoed][NEW] - change->echo[echoed][BASE];
    return only_echoes(change) ? 0 : growth - fmax(0, echo);
}

/* The typical cost is the steadier, but it cannot see a new long tail, and may not say more than the total allows. */
static void accuse_by_calls(Change *change) {
    bool has_changed = change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_ADDED ||
                       change->structure != NO_INDEX ||
                       (change->replaces != NO_INDEX && change->verdict == VERDICT_UNTESTED);
    double typical = change_growth(change, TYPICAL);
    change->blamed_by =
        typical > most_growth(change) || (is_real(change, TOTAL) && typical < least_growth(change)) ? TOTAL : TYPICAL;
    change->guilt = has_changed ? grown_apart_from_echoes(change, change->blamed_by) : 0;
}

/* Without repeats, a slower machine would make every function grow. One that grew more than the rest is another matter.
 */
static bool outgrew_the_rest(const Comparison *comparison, const Change *change, const double wholes[SIDE_COUNT]) {
    Change fair = *change;
    Test *own = &fair.tests[OWN];
    double rest = wholes[BASE] - own->mean[BASE];
    own->estimate[BASE] *= rest > 0 ? fmax(1, (wholes[NEW] - own->mean[NEW]) / rest) : 1;
    return change->grain[NEW] > 0 && change_growth(&fair, OWN) > 0 && is_beyond_chance(comparison, &fair, OWN);
}

static void accuse_by_own(const Comparison *comparison, Change *change, const double wholes[SIDE_COUNT]) {
    bool is_new = isnan(change->tests[OWN].p) && change->tests[OWN].mean[BASE] == 0;
    bool has_grown = is_new || (comparison->tested ? is_real(change, OWN)
                                                   : change->moved_from != NO_INDEX || change->kind == KIND_WAIT ||
                                                         outgrew_the_rest(comparison, change, wholes));
    change->blamed_by = OWN;
    if (!has_grown || !is_beyond_chance(comparison, change, OWN))
        return;
    change->guilt = change->kind == KIND_FRAME ? change_growth(change, OWN)
                                               : fmin(grown_apart_from_echoes(change, OWN), most_growth(change));
    /* A thread that keeps to a schedule sleeps longer when it has less to do. */
    const Change *wall = find_headline(comparison, NATURE_WALL);
    if (change->kind == KIND_WAIT && !comparison->options.kind)
        change->guilt = wall && (wall->verdict == VERDICT_SLOWER || wall->verdict == VERDICT_UNTESTED)
                            ? fmin(change->guilt, most_growth(wall))
                            : 0;
}

static bool can_be_accused(const Comparison *comparison, const Change *change, bool has_frames) {
    if (change->kind == KIND_HEADLINE || change->nature == NATURE_STEP || change->verdict == VERDICT_MOVED ||
        !change->matters || comparison->is_blind)
        return false;
    if (kind_is_leaf(change->kind))
        return comparison->options.kind && is_beyond_chance(comparison, change, TOTAL) &&
               classify_code(change_name(comparison, change), NO_TEXT, NO_TEXT) < CODE_START;
    return !kind_only_explains(change->kind) ||
           (change->has_own && (change->kind == KIND_FRAME ? has_frames : kind_is_walked(change->kind)));
}

static void accuse_all(Comparison *comparison) {
    Change *changes = comparison->changes.items;
    double wholes[SIDE_COUNT] = {0};
    bool has_frames[SIDE_COUNT] = {false};
    for (Index i = 0; i < comparison->changes.count; i++)
        for (int side = 0; side < SIDE_COUNT; side++) {
            wholes[side] +=
                changes[i].kind == KIND_FUNCTION && changes[i].has_own ? changes[i].tests[OWN].mean[side] : 0;
            has_frames[side] |= changes[i].kind == KIND_FRAME && changes[i].present[side];
        }
    for (Index i = 0; i < comparison->changes.count; i++) {
        Change *change = &changes[i];
        if (!can_be_accused(comparison, change, has_frames[BASE] && has_frames[NEW]))
            continue;
        if (change->has_own)
            accuse_by_own(comparison, change, wholes);
        else
            accuse_by_calls(change);
        /* Structure says that something changed, but not that it costs anything. */
        bool is_enough = change->guilt > 1e-9 * change_value(change, NEW) &&
                         (change->verdict != VERDICT_UNCLEAR ||
                          100 * change->guilt >= comparison->options.min_share * change->whole);
        change->guilt = is_enough ? change->guilt : 0;
    }
}

static bool is_blamed_on_its_op(const Comparison *comparison, const Change *change) {
    if (change->kind != KIND_KERNEL || change->caller == NO_INDEX)
        return repeats_an_op(comparison, change);
    Index key = find_key(comparison, KIND_OP_GPU, change, comparison_text(comparison, change->caller));
    const Change *op = key == NO_INDEX ? NULL : &comparison->changes.items[key];
    /* An op that did not grow made up for this kernel with another. */
    return op &&
           (op->guilt > 0 || op->verdict == VERDICT_MOVED || 2 * change_growth(op, change->blamed_by) < change->guilt);
}

void assign_blame(Comparison *comparison) {
    Change *blamed[BLAMED] = {0};
    accuse_all(comparison);
    for (int place = 0; place < BLAMED; place++) {
        for (Index i = 0; i < comparison->changes.count; i++) {
            Change *change = &comparison->changes.items[i];
            if (!change->blame && change->guilt > (blamed[place] ? blamed[place]->guilt : 0) &&
                is_asked_for(comparison, change) && !is_blamed_on_its_op(comparison, change))
                blamed[place] = change;
        }
        if (!blamed[place])
            return;
        double all = 0;
        for (int other = 0; other <= place; other++)
            all += blamed[other]->unit == blamed[place]->unit ? blamed[other]->guilt : 0;
        if (blamed[place]->guilt < LEAST_SHARE * all)
            return;
        blamed[place]->blame = place + 1;
    }
}
