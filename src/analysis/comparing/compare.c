#include "analysis/comparing/compare.h"

#include <stdlib.h>

#include "analysis/comparing/judging.h"
#include "base/number.h"
#include "base/sort.h"

/* Two full windows differ by a few percent, by how their ends were cut. */
#define WINDOW_GROWTH 1.05

const char *verdict_name(const Change *change) {
    static const char *const names[] = {"slower", "faster", "unclear", "added", "removed", "untested", "moved"};
    return change->replaces != NO_INDEX ? "replaced" : names[change->verdict];
}

Text change_name(const Comparison *comparison, const Change *change) {
    return text_from(interner_key(&comparison->keys, change->key), sizeof(ChangeKey));
}

Text change_unit(const Comparison *comparison, const Change *change) {
    return interner_key(&comparison->units, change->unit);
}

Text comparison_text(const Comparison *comparison, Index text) {
    return text == NO_INDEX ? NO_TEXT : interner_key(&comparison->texts, text);
}

Index find_key(const Comparison *comparison, Index kind, const Change *like, Text name) {
    Buffer key = {0};
    buffer_add(&key, KEY(((ChangeKey){kind, like->unit})));
    buffer_add(&key, name);
    Index found = interner_find(&comparison->keys, buffer_text(&key));
    buffer_free(&key);
    return found;
}

const Change *find_headline(const Comparison *comparison, Nature nature) {
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        if (change->kind == KIND_HEADLINE && change->nature == nature && change->present[BASE] && change->present[NEW])
            return change;
    }
    return NULL;
}

const Change *find_blamed(const Comparison *comparison, int place) {
    for (Index i = 0; i < comparison->changes.count; i++)
        if (comparison->changes.items[i].blame == place)
            return &comparison->changes.items[i];
    return NULL;
}

bool is_asked_for(const Comparison *comparison, const Change *change) {
    const char *kind = comparison->options.kind;
    return !kind || kind_drills_down(change->kind) || strcmp(kind, comparison->kinds.items[change->kind].name) == 0;
}

bool repeats_an_op(const Comparison *comparison, const Change *change) {
    return change->kind == KIND_INTERVAL &&
           find_key(comparison, KIND_OP_CPU, change, change_name(comparison, change)) != NO_INDEX;
}

bool counts_on_its_own(const Comparison *comparison, const Change *change) {
    const char *kind = comparison->options.kind;
    return !repeats_an_op(comparison, change) && change->nature != NATURE_LENGTH &&
           (kind ? strcmp(kind, comparison->kinds.items[change->kind].name) == 0
                 : !kind_only_explains(change->kind) && !only_echoes(change));
}

static int urgency(const Change *change) {
    if (change->kind == KIND_PATH) /* It is read as a sum, largest part first. */
        return 0;
    return change->fails || change->blame
               ? 2
               : change->matters && change->verdict != VERDICT_UNCLEAR && change_delta(change) != 0;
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

/* In a window that is always full, what one name loses the others gain. Frames, or work that grew in all, still tell.
 */
static bool is_blind(const Comparison *comparison) {
    double work[KIND_WAIT][SIDE_COUNT] = {{0}};
    bool tells = false;
    for (Index i = 0; i < comparison->changes.count; i++) {
        const Change *change = &comparison->changes.items[i];
        tells |= change->kind == KIND_HEADLINE && (change_is_mean(change) || change->verdict == VERDICT_ADDED);
        for (int side = 0; change->kind != KIND_HEADLINE && change->kind < KIND_WAIT && side < SIDE_COUNT; side++)
            work[change->kind][side] += change_value(change, side) - change->wrapper[side];
    }
    for (Index kind = 0; kind < KIND_WAIT; kind++)
        tells |= work[kind][NEW] > WINDOW_GROWTH * work[kind][BASE];
    return comparison->window_seconds > 0 && !tells && !comparison->options.kind;
}

static void judge(Comparison *comparison, Measurements *measurements) {
    find_causes(comparison, measurements);
    pair_replaced_kernels(comparison, measurements);
    test_changes(comparison, measurements);
    charge_callers(comparison, measurements);
    find_moves(comparison, measurements);
    find_thread_moves(comparison, measurements);
    give_verdicts(comparison, measurements);
    comparison->is_blind = is_blind(comparison);
    assign_blame(comparison);
    find_whereabouts(comparison, measurements);
    mark_failures(comparison);
    Index kept = 0;
    for (Index i = 0; i < comparison->changes.count; i++)
        if ((comparison->changes.items[i].present[BASE] || comparison->changes.items[i].present[NEW]) &&
            is_asked_for(comparison, &comparison->changes.items[i]))
            comparison->changes.items[kept++] = comparison->changes.items[i];
    comparison->changes.count = kept;
    SORT(comparison->changes, most_important_first, comparison);
    decide_gate(comparison);
}

static void remark_on_headlines(Comparison *comparison) {
    Buffer remark = {0};
    for (Index i = 0; i < comparison->changes.count && !remark.length; i++) {
        const Change *change = &comparison->changes.items[i];
        Text name = change_name(comparison, change);
        if (change->kind == KIND_HEADLINE && change->nature != NATURE_OCCASIONAL && change->nature != NATURE_LENGTH &&
            (!change->present[BASE] || !change->present[NEW]))
            buffer_printf(&remark, "Warning: the sides are not alike: %s has no %.*s. Did its capture fail?",
                          comparison->sides[change->present[BASE] ? NEW : BASE].name, QUOTED(name));
    }
    if (remark.length)
        PUSH(comparison->remarks, copy_text(buffer_text(&remark)));
    buffer_free(&remark);
}

static void remark_on_versions(Comparison *comparison) {
    Buffer remark = {0};
    buffer_printf(&remark, "Warning: %s", buffer_string(&comparison->versions.cause));
    if (comparison->versions.cause.length)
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

bool compare_sides(Session *session, Comparison *comparison, Error *error) {
    const CompareOptions *options = &comparison->options;
    Measurements measurements = {.is_for_judging = true};
    comparison->tested = comparison->sides[BASE].repeats > 1 && comparison->sides[NEW].repeats > 1;
    bool ok = find_version_gap(session, comparison->sides, SIDE_COUNT, &comparison->versions, error);
    remark_on_versions(comparison);
    ok = ok &&
         find_unlikeness(session, comparison->sides, options->per, options->metric, &comparison->remarks, error) &&
         measure_sides(session, comparison, &measurements, error);
    bool has_any = false;
    for (Index i = 0; i < comparison->changes.count; i++)
        has_any |= is_asked_for(comparison, &comparison->changes.items[i]);
    if (ok && options->kind && !has_any && !comparison->versions.left_out.count)
        ok = fail(error, "neither side has costs of the kind %s", options->kind);
    if (ok) {
        judge(comparison, &measurements);
        remark_on_headlines(comparison);
    }
    measurements_free(&measurements);
    return ok;
}

/* Windows of one length hold more steps of a faster program, so they are compared by step. */
static bool look_for_windows(Session *session, Comparison *comparison, Error *error) {
    CompareOptions *options = &comparison->options;
    Windows windows = {0};
    if (options->per && strcmp(options->per, "second") != 0)
        return true;
    if (!find_windows(session, comparison->sides, &windows, error))
        return false;
    Buffer remark = {0};
    bool by_step = windows.steps_differ && !options->per, ok = true;
    options->per = by_step ? "step" : options->per;
    for (int side = 0; ok && by_step && side < SIDE_COUNT; side++)
        ok = side_divide(session, options->per, &comparison->sides[side], error);
    comparison->window_seconds = windows.has_steps ? 0 : windows.seconds;
    if (by_step || comparison->window_seconds > 0) {
        buffer_printf(
            &remark,
            by_step
                ? "Every capture lasts about %g s, yet their steps differ in number, so they are compared per step."
                : "Warning: every capture lasts about %g s, like a window of fixed length. Totals then do not say how much work was done; record a fixed amount of work instead.",
            windows.seconds);
        PUSH(comparison->remarks, copy_text(buffer_text(&remark)));
    }
    buffer_free(&remark);
    return ok;
}

bool compare(Session *session, const char *base, const char *other, Comparison *comparison, Error *error) {
    const char *per = comparison->options.per;
    bool ok = side_load(session, base, per, &comparison->sides[BASE], error) &&
              side_load(session, other, per, &comparison->sides[NEW], error) &&
              look_for_windows(session, comparison, error) && compare_sides(session, comparison, error);
    if (ok)
        remark_on_repeats(comparison);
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

    interner_free(&comparison->texts);
    renaming_free(&comparison->replaced);
    kinds_free(&comparison->kinds);
    version_gap_free(&comparison->versions);
}
