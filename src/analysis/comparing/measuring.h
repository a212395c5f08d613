/* Reads the cost of every name in every repeat, through schema/comparing/measures.sql. */
#ifndef TSDB_ANALYSIS_COMPARING_MEASURING_H
#define TSDB_ANALYSIS_COMPARING_MEASURING_H

#include "analysis/comparing/compare.h"

/* The calls of one change that are alike. The texts are in Comparison.texts, or NO_INDEX. */
typedef struct {
    Index key, shapes, types, caller, direction;
} VariantKey;

/* A number that is seen repeat by repeat, and may be the same in all of a side's. */
typedef struct {
    double first, latest, sum;
    Index repeats, latest_repeat;
    bool varies;
} Tally;

typedef struct {
    VariantKey of;
    Tally calls[SIDE_COUNT];
    double total[SIDE_COUNT]; /* Summed over the repeats. */
} Variant;

/* A part of one change's cost in one repeat, and where it lies. The texts are in Comparison.texts, or NO_INDEX. */
typedef struct {
    Index key, repeat;
    Index callers; /* In Measurements.paths, or NO_INDEX. */
    Index through, place, thread;
    bool is_backward;
    double amount;
} Charge;

/* Zero-initialise it. */
typedef struct {
    Index repeats; /* The base's, and then the new ones. */
    /* By a change's key, then by repeat. NAN where the name does not occur. */
    VECTOR(double) values[MEASURE_COUNT];
    VECTOR(double) structures;       /* Likewise: a number that differs if the calls, their shapes or their types do. */
    VECTOR(Tally) calls[SIDE_COUNT]; /* By key. */
    VECTOR(Variant) variants;        /* By key too, once all are read. */
    bool is_for_judging;             /* Set it beforehand. Else what only blame needs is not read. */
    VECTOR(Charge) charges;
    Interner paths; /* Arrays of the keys of a function's callers, from the root. */
} Measurements;

/* Adds the comparison's changes, with their kinds, counts and presence. */
bool measure_sides(Session *session, Comparison *comparison, Measurements *measurements, Error *error);
void measurements_free(Measurements *measurements);

static inline double *values_of(const Measurements *measurements, Measure measure, Index key) {
    return measurements->values[measure].items + (size_t)key * measurements->repeats;
}

static inline double *structures_of(const Measurements *measurements, Index key) {
    return measurements->structures.items + (size_t)key * measurements->repeats;
}

static inline int side_of_repeat(const Comparison *comparison, Index repeat) {
    return repeat >= comparison->sides[BASE].repeats;
}

/* What a charge adds to its side's mean. */
static inline double charge_share(const Comparison *comparison, const Charge *charge) {
    return charge->amount / comparison->sides[side_of_repeat(comparison, charge->repeat)].repeats;
}

/* And what it adds to the change from the base to the new side. */
static inline double charge_growth(const Comparison *comparison, const Charge *charge) {
    return (side_of_repeat(comparison, charge->repeat) == NEW ? 1 : -1) * charge_share(comparison, charge);
}

static inline Index caller_count(const Measurements *measurements, const Charge *charge) {
    return charge->callers == NO_INDEX
               ? 0
               : (Index)(interner_key(&measurements->paths, charge->callers).length / sizeof(Index));
}

/* The key of the caller at this depth from the root. */
static inline Index caller_at(const Measurements *measurements, const Charge *charge, Index depth) {
    Index key;
    memcpy(&key, interner_key(&measurements->paths, charge->callers).bytes + depth * sizeof key, sizeof key);
    return key;
}

/* Adds to one repeat's OWN. */
void add_own(Comparison *comparison, const Measurements *measurements, Index key, Index repeat, double amount);

/* The number, if it is the same in all of a side's repeats, where absence is 0; else NAN. */
double constant_of(const Tally *tally, Index repeats);

#endif
