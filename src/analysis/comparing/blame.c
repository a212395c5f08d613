/* Which three names are most to blame. */
#include "analysis/comparing/judging.h"

static double own_growth(const Change *change) {
    return change_growth(change, TYPICAL) - (change->echo[NEW] - change->echo[BASE]);
}

static bool is_suspect(const Change *change) {
    bool has_changed = change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_ADDED ||
                       change->structure != NO_INDEX ||
                       (change->replaces != NO_INDEX && change->verdict == VERDICT_UNTESTED);
    return has_changed && change->matters && own_growth(change) > 1e-9 * change->tests[TYPICAL].mean[NEW];
}

static bool is_leaf(const Change *change) {
    return change->kind == KIND_SYMBOL || change->kind == KIND_STALL;
}

/* Its callers hold that growth too, and its callees only parts of it. */
static Change *find_deepest_function(const Comparison *comparison) {
    Change *changes = comparison->changes.items, *deepest = NULL;
    double of_leaves = 0, of_any = 0;
    for (Index i = 0; i < comparison->changes.count; i++) {
        double growth = is_suspect(&changes[i]) ? own_growth(&changes[i]) : 0;
        of_leaves += is_leaf(&changes[i]) ? growth : 0;
        of_any = changes[i].kind == KIND_FUNCTION ? fmax(of_any, growth) : of_any;
    }
    for (Index i = 0; i < comparison->changes.count; i++)
        if (changes[i].kind == KIND_FUNCTION && is_suspect(&changes[i]) &&
            2 * own_growth(&changes[i]) > fmax(of_leaves, of_any) && (!deepest || changes[i].depth > deepest->depth))
            deepest = &changes[i];
    return deepest;
}

static bool is_blamed_on_its_op(const Comparison *comparison, const Change *change) {
    if (change->kind != KIND_KERNEL || change->caller == NO_INDEX)
        return repeats_an_op(comparison, change);
    Index op = find_key(comparison, KIND_OP_GPU, change, comparison_text(comparison, change->caller));
    /* An op that did not grow made up for this kernel with another. */
    return op != NO_INDEX && (is_suspect(&comparison->changes.items[op]) ||
                              2 * own_growth(&comparison->changes.items[op]) < own_growth(change));
}

void assign_blame(Comparison *comparison) {
    const Change *function = find_deepest_function(comparison);
    for (int blame = 1; blame <= BLAMED; blame++) {
        Change *worst = NULL;
        for (Index i = 0; i < comparison->changes.count; i++) {
            Change *change = &comparison->changes.items[i];
            bool may_be_blamed =
                change == function ||
                (change->kind != KIND_HEADLINE && !kind_only_explains(change->kind) && !(function && is_leaf(change)));
            if (may_be_blamed && !change->blame && is_suspect(change) &&
                (!worst || own_growth(change) > own_growth(worst)) && !is_blamed_on_its_op(comparison, change))
                worst = change;
        }
        if (worst)
            worst->blame = blame;
    }
}
