/* The steps from measurements to a verdict, in their order. Until the last, a change's place is its key. */
#ifndef TSDB_ANALYSIS_COMPARING_JUDGING_H
#define TSDB_ANALYSIS_COMPARING_JUDGING_H

#include "analysis/comparing/measuring.h"

#define FALSE_DISCOVERY_RATE 0.05

/* causes.c: gives each change its structure, its cause and its caller. */
void find_causes(Comparison *comparison, const Measurements *measurements);

/* replacing.c: merges the kernels that an op lost and gained into one change. The rest are then present nowhere. */
void pair_replaced_kernels(Comparison *comparison, Measurements *measurements);

/* testing.c: tests each change by itself, and says which matter. */
void test_changes(Comparison *comparison, const Measurements *measurements);

/* For the next two steps, once they have changed what it answers for. */
void test_own_again(Comparison *comparison, const Measurements *measurements, Index key);

/* helpers.c: charges a shared helper's growth to the one caller that brought it. Sorts the charges by key. */
void charge_callers(Comparison *comparison, Measurements *measurements);

/* moves.c: finds what was renamed, inlined or wrapped. */
void find_moves(Comparison *comparison, Measurements *measurements);

/* thread_moves.c */
void find_thread_moves(Comparison *comparison, const Measurements *measurements);

/* verdicts.c: corrects the tests for their number, and decides. */
void give_verdicts(Comparison *comparison, const Measurements *measurements);

/* blame.c */
void assign_blame(Comparison *comparison);

/* whereabouts.c: gives each change that could be blamed its `through` and its `path`. */
void find_whereabouts(Comparison *comparison, const Measurements *measurements);

/* gate.c: says which changes fail; and then, once they are in their final order, what the gate makes of it. */
void mark_failures(Comparison *comparison);
void decide_gate(Comparison *comparison);

/* What the steps share. */

/* Whether the measure is the total, or differs from it. */
bool has_own_test(const Change *change, const Measurements *measurements, Measure measure);

/* The side that alone has the name, in most of its repeats; or else SIDE_COUNT. */
int only_side(const Comparison *comparison, const Change *change);

/* Whether the measure changed by more than sampling could give: n samples are uncertain by the root of n. */
bool is_beyond_chance(const Comparison *comparison, const Change *change, Measure measure);

/* The function with the name of an innermost one, or NULL. */
const Change *find_function_of(const Comparison *comparison, const Change *leaf);

/* The most, and the least, that its total can have grown. */
double most_growth(const Change *change);
double least_growth(const Change *change);

static inline bool is_real(const Change *change, Measure measure) {
    return change->tests[measure].p_adjusted <= FALSE_DISCOVERY_RATE;
}

typedef struct {
    Charge *first, *end;
} Charges;

/* Once they are sorted. */
Charges charges_of(const Measurements *measurements, Index key);

#endif
