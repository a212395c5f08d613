/* A shared helper's growth is its caller's, if one that had under half of it brings three quarters of the growth. */
#include "analysis/comparing/judging.h"
#include "base/sort.h"

#define MOST_BEFORE 0.5
#define LEAST_OF_GROWTH 0.75
/* A caller that brings far more than all the growth took the rest over from another. */
#define MOST_OF_GROWTH 1.5
/* Only a helper whose own test is this clear is looked into. */
#define CLEAR_P 0.05

/* What lies under one caller, at any distance. */
typedef struct {
    double amounts[SIDE_COUNT], distances, weight;
    const Charge *latest;
} Under;

typedef struct {
    Comparison *comparison;
    Measurements *measurements;
    Under *under; /* By key, and left zeroed. */
    VECTOR(Index) touched;
    VECTOR(Charge *) chosen; /* The helper's charges under the caller found so far. */
} Search;

static int by_key(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const Charge *)first)->key, ((const Charge *)second)->key);
}

Charges charges_of(const Measurements *measurements, Index key) {
    if (!measurements->charges.count)
        return (Charges){0};
    Index before = key ? COUNT_UP_TO(measurements->charges, &(Charge){.key = key - 1}, by_key, NULL) : 0;
    Index end = COUNT_UP_TO(measurements->charges, &(Charge){.key = key}, by_key, NULL);
    return (Charges){measurements->charges.items + before, measurements->charges.items + end};
}

/* How many of the charge's callers lie above the innermost call of `caller`; all for NO_INDEX; NO_INDEX if it has none.
 */
static Index callers_above(const Measurements *measurements, const Charge *charge, Index caller) {
    Index depth = caller_count(measurements, charge);
    while (caller != NO_INDEX && depth-- > 0 && caller_at(measurements, charge, depth) != caller)
        ;
    return depth;
}

/* The nearest caller above `below` that the rule picks, or NO_INDEX. */
static Index find_caller(Search *search, Index helper, Index below) {
    double all[SIDE_COUNT] = {0}, nearest = INFINITY;
    for (Index i = 0; i < search->chosen.count; i++) {
        const Charge *charge = search->chosen.items[i];
        int side = side_of_repeat(search->comparison, charge->repeat);
        double share = charge_share(search->comparison, charge);
        all[side] += share;
        for (Index count = callers_above(search->measurements, charge, below), depth = count; depth-- > 0;) {
            Index key = caller_at(search->measurements, charge, depth);
            Under *under = &search->under[key];
            if (under->latest == charge || key == helper)
                continue;
            if (!under->latest)
                PUSH(search->touched, key);
            under->latest = charge;
            under->amounts[side] += share;
            under->distances += fabs(share) * (count - depth);
            under->weight += fabs(share);
        }
    }
    Index caller = NO_INDEX;
    for (Index i = 0; i < search->touched.count; i++) {
        Under *under = &search->under[search->touched.items[i]];
        double brought = (under->amounts[NEW] - under->amounts[BASE]) / (all[NEW] - all[BASE]);
        if (under->amounts[BASE] < MOST_BEFORE * all[BASE] && brought >= LEAST_OF_GROWTH && brought <= MOST_OF_GROWTH &&
            under->distances / under->weight < nearest) {
            nearest = under->distances / under->weight;
            caller = search->touched.items[i];
        }
        *under = (Under){0};
    }
    search->touched.count = 0;
    return caller;
}

static void hand_over(Search *search, Index helper, Index caller) {
    Comparison *comparison = search->comparison;
    Measurements *measurements = search->measurements;
    Index name = intern(&comparison->texts, change_name(comparison, &comparison->changes.items[helper]));
    Buffer path = {0};
    for (Index i = 0; i < search->chosen.count; i++, path.length = 0) {
        Charge *charge = search->chosen.items[i];
        add_own(comparison, measurements, helper, charge->repeat, -charge->amount);
        add_own(comparison, measurements, caller, charge->repeat, charge->amount);
        buffer_add(&path, text_before(interner_key(&measurements->paths, charge->callers),
                                      callers_above(measurements, charge, caller) * sizeof(Index)));
        charge->callers = intern(&measurements->paths, buffer_text(&path));
        charge->through = name;
        charge->key = caller;
    }
    buffer_free(&path);
    /* What is left of a sum that was taken apart again. */
    double *own = values_of(measurements, OWN, helper);
    for (Index i = 0; i < measurements->repeats; i++)
        own[i] = fabs(own[i]) < 1e-9 * values_of(measurements, TOTAL, helper)[i] ? 0 : own[i];
    test_own_again(comparison, measurements, helper);
    test_own_again(comparison, measurements, caller);
}

/* That caller may be a shared helper in its turn. */
static void look_into(Search *search, Index helper, Charges charges) {
    search->chosen.count = 0;
    for (Charge *charge = charges.first; charge < charges.end; charge++)
        PUSH(search->chosen, charge);
    Index found = NO_INDEX;
    for (Index caller; (caller = find_caller(search, helper, found)) != NO_INDEX; found = caller) {
        Index kept = 0;
        for (Index i = 0; i < search->chosen.count; i++)
            if (callers_above(search->measurements, search->chosen.items[i], caller) != NO_INDEX)
                search->chosen.items[kept++] = search->chosen.items[i];
        search->chosen.count = kept;
    }
    if (found != NO_INDEX)
        hand_over(search, helper, found);
}

void charge_callers(Comparison *comparison, Measurements *measurements) {
    Search search = {.comparison = comparison,
                     .measurements = measurements,
                     .under = allocate(comparison->changes.count, sizeof(Under))};
    VECTOR(Charges) helpers = {0};
    SORT(measurements->charges, by_key, NULL);
    for (Index key = 0; key < comparison->changes.count; key++) {
        const Change *change = &comparison->changes.items[key];
        bool has_grown =
            change_growth(change, OWN) > 0 &&
            (comparison->tested ? change->tests[OWN].p <= CLEAR_P : is_beyond_chance(comparison, change, OWN));
        if (kind_is_walked(change->kind) && change->has_own && change->matters && has_grown)
            PUSH(helpers, charges_of(measurements, key));
    }
    for (Index i = 0; i < helpers.count; i++)
        if (helpers.items[i].first)
            look_into(&search, helpers.items[i].first->key, helpers.items[i]);
    SORT(measurements->charges, by_key, NULL);
    FREE_ALL(helpers.items, search.under, search.touched.items, search.chosen.items);
}
