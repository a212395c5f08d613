#include "analysis/comparing/trend.h"

#include "analysis/comparing/levels.h"
#include "base/number.h"
#include "base/sort.h"
#include "session/sql/query.h"

/* The chance of a false shift, for the headlines together and again for all other names. */
#define ALPHA 0.005
/* Smaller names are not watched, since each one watched makes the test of the others stricter. */
#define LEAST_SHARE 0.01

/* On logarithms, how many times the change of the whole sets a name apart. */
#define APART 4.0

enum { ENOUGH_RUNS = 3 };

typedef struct {
    Trend *trend;
    LevelSteps steps;
    bool *is_noisy;      /* By run. */
    bool *starts_era;    /* By run: another version of tsdb read the one before. */
    bool *is_within_era; /* By run: a cost that cannot be compared across eras has a step here. */
} Search;

static double largest_value(const Trend *trend, Index key) {
    double largest = 0;
    for (Index run = 0; run < trend->runs.count; run++)
        largest = fmax(largest, values_of(&trend->measurements, TYPICAL, key)[run]);
    return largest;
}

/* The caller frees the array, which is by key. */
static bool *choose_watched(const Trend *trend) {
    const Comparison *all = &trend->all;
    bool *is_watched = allocate(all->changes.count, sizeof *is_watched);
    double *wholes = allocate(all->kinds.count, sizeof *wholes);
    for (Index key = 0; key < all->changes.count; key++)
        wholes[all->changes.items[key].kind] +=
            fmax(0, largest_value(trend, key) - all->changes.items[key].wrapper[BASE]);
    for (Index key = 0; key < all->changes.count; key++) {
        const Change *change = &all->changes.items[key];
        bool is_large =
            change->kind == KIND_HEADLINE || largest_value(trend, key) >= LEAST_SHARE * wholes[change->kind];
        is_watched[key] = is_large && largest_value(trend, key) > 0 && counts_on_its_own(all, change);
    }
    free(wholes);
    return is_watched;
}

static void search_series(Search *search, const Change *change, double alpha) {
    const Trend *trend = search->trend;
    Index count = trend->runs.count, before = search->steps.count, repeated_runs = 0;
    const double *values = values_of(&trend->measurements, TYPICAL, change->key);
    bool *is_outlier = allocate(count, sizeof *is_outlier);
    for (Index run = 0; run < count; run++)
        repeated_runs += trend->runs.items[run].repeats > 1;
    bool is_confined = is_left_out(&trend->versions, text_of(trend->all.kinds.items[change->kind].name),
                                   change_name(&trend->all, change));
    for (Index from = 0, to = 1; from < count; from = to++) {
        while (to < count && !(is_confined && search->starts_era[to]))
            to++;
        Index first = search->steps.count;
        find_steps(values + from, to - from, alpha, repeated_runs, is_outlier + from, &search->steps);
        if (counts_calls(&trend->all, change) && change->kind != KIND_STALL)
            find_structural_steps(values + from, structures_of(&trend->measurements, change->key) + from, to - from,
                                  &search->steps);
        for (Index i = first; i < search->steps.count; i++) {
            search->steps.items[i].position += from;
            search->is_within_era[search->steps.items[i].position] |= is_confined;
        }
    }
    for (Index run = 0; run < count && (change->kind == KIND_HEADLINE || search->steps.count > before); run++)
        search->is_noisy[run] |= is_outlier[run];
    free(is_outlier);
}

static void search_all(Search *search) {
    const Comparison *all = &search->trend->all;
    bool *is_watched = choose_watched(search->trend);
    Index watched[2] = {0}; /* By whether they are headlines. */
    for (Index key = 0; key < all->changes.count; key++)
        watched[all->changes.items[key].kind == KIND_HEADLINE] += is_watched[key];
    for (Index key = 0; key < all->changes.count; key++)
        if (is_watched[key])
            search_series(search, &all->changes.items[key],
                          ALPHA / watched[all->changes.items[key].kind == KIND_HEADLINE]);
    free(is_watched);
}

static int surest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const LevelStep *)first)->p, ((const LevelStep *)second)->p);
}

/* Names that noise puts a run apart tell of one shift, and the surest of them places it. */
static void place_shifts(Search *search) {
    Trend *trend = search->trend;
    bool *is_shift = allocate(trend->runs.count + 1, sizeof *is_shift);
    SORT(search->steps, surest_first, NULL);
    for (Index i = 0; i < search->steps.count; i++) {
        Index run = search->steps.items[i].position;
        is_shift[run] |= !is_shift[run - 1] && !is_shift[run + 1];
    }
    for (Index run = 0; run < trend->runs.count; run++) {
        Shift shift = {.run = run, .p = 1};
        for (Index i = 0; is_shift[run] && i < search->steps.count; i++) {
            const LevelStep *step = &search->steps.items[i];
            bool is_near = step->position + 1 >= run && step->position <= run + 1;
            shift.is_stark |= is_near && step->is_stark;
            shift.p = is_near ? fmin(shift.p, step->p) : shift.p;
        }
        if (is_shift[run])
            PUSH(trend->shifts, shift);
    }
    free(is_shift);
}

/* Runs differ more than the repeats of one do, so each counts once, unless they are too few for a test. */
static void gather_side(const Search *search, Index from, Index to, Side *side) {
    const Side *runs = search->trend->runs.items;
    Index quiet = 0;
    for (Index run = from; run < to; run++)
        quiet += !search->is_noisy[run];
    bool takes_all = quiet < 2 || 2 * quiet < to - from; /* Where most runs are noisy, that is how they are. */
    side->name = runs[from].name;
    for (Index run = from; run < to; run++)
        if (!search->is_noisy[run] || takes_all)
            side_add(side, &runs[run], (takes_all ? to - from : quiet) >= ENOUGH_RUNS);
}

/* A machine that gets busier for a few runs slows everything down alike. So a shift that is not stark must also change
 * the program's structure, or one name far more than the whole. */
static bool is_credible(const Shift *shift) {
    const Comparison *comparison = &shift->comparison;
    const Change *changes = comparison->changes.items;
    double whole = comparison->changes.count && changes->kind == KIND_HEADLINE
                       ? fabs(log1p(change_percent(changes, changes->basis) / 100))
                       : 0;
    for (const Change *change = changes; change < changes + comparison->changes.count; change++)
        if (is_part_of_shift(comparison, change) &&
            (shift->is_stark || change->structure != NO_INDEX ||
             !(fabs(log1p(change_percent(change, change->basis) / 100)) < APART * whole)))
            return true;
    return false;
}

static bool explain_shift(Session *session, const Search *search, Index index, Error *error) {
    Trend *trend = search->trend;
    Shift *shift = &trend->shifts.items[index];
    Index earliest = index ? shift[-1].run : 0,
          latest = index + 1 < trend->shifts.count ? shift[1].run : trend->runs.count;
    const bool *near = &search->is_within_era[shift->run];
    bool is_confined = (near[-1] || near[0] || near[1]) && !search->starts_era[shift->run];
    Index from = shift->run - 1, to = shift->run + 1;
    while (from > earliest && !(is_confined && search->starts_era[from]))
        from--;
    while (to < latest && !(is_confined && search->starts_era[to]))
        to++;
    comparison_free(&shift->comparison);
    shift->comparison = (Comparison){.options = trend->all.options};
    gather_side(search, from, shift->run, &shift->comparison.sides[BASE]);
    gather_side(search, shift->run, to, &shift->comparison.sides[NEW]);
    return compare_sides(session, &shift->comparison, error);
}

/* The least sure of those that come to nothing goes first, since it cuts its neighbours' sides short. */
static bool explain_shifts(Session *session, const Search *search, Error *error) {
    Trend *trend = search->trend;
    Shift *shifts = trend->shifts.items;
    bool ok = true;
    for (Index i = 0; ok && i < trend->shifts.count; i++)
        ok = explain_shift(session, search, i, error);
    while (ok) {
        Index weakest = NO_INDEX;
        for (Index i = 0; i < trend->shifts.count; i++)
            weakest =
                (weakest == NO_INDEX || shifts[i].p > shifts[weakest].p) && !is_credible(&shifts[i]) ? i : weakest;
        if (weakest == NO_INDEX)
            break;
        comparison_free(&shifts[weakest].comparison);
        memmove(&shifts[weakest], &shifts[weakest + 1], (--trend->shifts.count - weakest) * sizeof *shifts);
        ok = (!weakest || explain_shift(session, search, weakest - 1, error)) &&
             (weakest == trend->shifts.count || explain_shift(session, search, weakest, error));
    }
    return ok;
}

static bool find_eras(Session *session, Search *search, Error *error) {
    Trend *trend = search->trend;
    bool ok = find_version_gap(session, trend->runs.items, trend->runs.count, &trend->versions, error);
    for (Index run = 1; ok && trend->versions.left_out.count && run < trend->runs.count; run++) {
        VersionGap gap = {0};
        ok = find_version_gap(session, &trend->runs.items[run - 1], 2, &gap, error);
        search->starts_era[run] = gap.cause.length;
        version_gap_free(&gap);
    }
    return ok;
}

static bool add_tags(Session *session, Trend *trend, Error *error) {
    Buffer ids = {0}, tags = {0};
    add_layer_ids(&ids, &LAST(trend->runs), 1);
    bool ok = session_text(session,
                           "SELECT group_concat(pair, ' ') FROM (SELECT DISTINCT tags.key || '=' || tags.value AS pair"
                           " FROM json_each(?1) listed CROSS JOIN tags ON tags.layer_id = listed.value ORDER BY pair)",
                           CELLS(cell_text(buffer_text(&ids))), &tags, error);
    PUSH(trend->tags, copy_text(buffer_text(&tags)));
    buffer_free(&ids);
    buffer_free(&tags);
    return ok;
}

bool find_trend(Session *session, const char *const *runs, Index count, const CompareOptions *options, Trend *trend,
                Error *error) {
    trend->all.options = *options;
    trend->all.sides[BASE].name = "the history";
    for (Index i = 0; i < count; i++) {
        PUSH(trend->runs, (Side){0});
        if (!side_load(session, runs[i], options->per, &LAST(trend->runs), error))
            return false;
        side_add(&trend->all.sides[BASE], &LAST(trend->runs), true);
        if (!add_tags(session, trend, error))
            return false;
    }
    if (!measure_sides(session, &trend->all, &trend->measurements, error))
        return false;
    if (options->kind && !trend->all.changes.count)
        return fail(error, "no run has costs of the kind %s", options->kind);
    Search search = {.trend = trend,
                     .is_noisy = allocate(count, sizeof(bool)),
                     .starts_era = allocate(count, sizeof(bool)),
                     .is_within_era = allocate(count + 1, sizeof(bool))};
    bool ok = find_eras(session, &search, error);
    search_all(&search);
    place_shifts(&search);
    ok = ok && explain_shifts(session, &search, error);
    free(search.starts_era);
    free(search.is_within_era);
    free(search.steps.items);
    free(search.is_noisy);
    return ok;
}

bool is_part_of_shift(const Comparison *comparison, const Change *change) {
    bool has_changed =
        change->verdict != VERDICT_MOVED &&
        ((change->verdict != VERDICT_UNCLEAR && change->verdict != VERDICT_UNTESTED) || change->structure != NO_INDEX);
    return change->blame || (has_changed && change->matters && counts_on_its_own(comparison, change));
}

bool still_fails(const Trend *trend, Index shift, const Change *change) {
    const Comparison *own = &trend->shifts.items[shift].comparison;
    double limit = change_value(change, BASE) * (1 + own->options.fail_above / 100);
    for (Index later = shift + 1; change->fails && later < trend->shifts.count; later++) {
        const Comparison *next = &trend->shifts.items[later].comparison;
        for (const Change *other = next->changes.items; other < next->changes.items + next->changes.count; other++)
            if (other->kind == change->kind && text_equals(change_name(next, other), change_name(own, change)) &&
                (other->verdict == VERDICT_FASTER || other->verdict == VERDICT_REMOVED) &&
                change_value(other, NEW) <= limit)
                return false;
    }
    return change->fails;
}

void trend_free(Trend *trend) {
    for (Index i = 0; i < trend->runs.count; i++)
        free(trend->runs.items[i].layers.items);
    for (Index i = 0; i < trend->shifts.count; i++)
        comparison_free(&trend->shifts.items[i].comparison);
    for (Index i = 0; i < trend->tags.count; i++)
        free(trend->tags.items[i]);
    free(trend->tags.items);
    free(trend->runs.items);
    free(trend->shifts.items);
    comparison_free(&trend->all);
    version_gap_free(&trend->versions);
    measurements_free(&trend->measurements);
}

typedef struct {
    Index key;
    double size;
} Series;

static int largest_first(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(((const Series *)b)->size, ((const Series *)a)->size);
}

Index choose_series(const Comparison *history, const Measurements *measurements, Index keys[MOST_SERIES]) {
    VECTOR(Series) all = {0};
    for (Index key = 0; key < history->changes.count; key++)
        if (history->changes.items[key].kind == KIND_HEADLINE)
            PUSH(all, (Series){key, (double)INFINITY});
        else if (history->options.kind && is_asked_for(history, &history->changes.items[key]))
            PUSH(all, (Series){key, fmax(0, values_of(measurements, TOTAL, key)[measurements->repeats - 1])});
    SORT(all, largest_first, NULL);
    Index count = 0;
    for (; count < all.count && count < MOST_SERIES; count++)
        keys[count] = all.items[count].key;
    free(all.items);
    return count;
}

Index find_in_history(const Comparison *history, const Comparison *shift, const Change *change) {
    for (Index key = 0; key < history->changes.count; key++) {
        const Change *own = &history->changes.items[key];
        if (strcmp(history->kinds.items[own->kind].name, shift->kinds.items[change->kind].name) == 0 &&
            text_equals(change_name(history, own), change_name(shift, change)) &&
            text_equals(change_unit(history, own), change_unit(shift, change)))
            return key;
    }
    return NO_INDEX;
}

bool measure_repeats(Session *session, const Trend *trend, Comparison *history, Measurements *measurements,
                     Error *error) {
    history->options = trend->all.options;
    for (Index i = 0; i < trend->shifts.count; i++) /* Some kinds that are blamed are measured only then. */
        measurements->is_for_judging |= find_blamed(&trend->shifts.items[i].comparison, 1) != NULL;
    if (!history->options.kind && !measurements->is_for_judging)
        history->options.kind = "headline";
    history->sides[BASE].name = trend->all.sides[BASE].name;
    for (Index i = 0; i < trend->runs.count; i++)
        side_add(&history->sides[BASE], &trend->runs.items[i], false);
    return measure_sides(session, history, measurements, error);
}
