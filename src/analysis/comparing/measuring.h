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

/* Zero-initialise it. */
typedef struct {
    Index repeats; /* The base's, and then the new ones. */
    /* By a change's key, then by repeat. NAN where the name does not occur. */
    VECTOR(double) values[MEASURE_COUNT];
    VECTOR(Tally) calls[SIDE_COUNT]; /* By key. */
    VECTOR(Variant) variants;        /* By key too, once all are read. */
} Measurements;

/* Adds the comparison's changes, with their kinds, counts and presence. */
bool measure_sides(Session *session, Comparison *comparison, Measurements *measurements, Error *error);
void measurements_free(Measurements *measurements);

static inline double *values_of(const Measurements *measurements, Measure measure, Index key) {
    return measurements->values[measure].items + (size_t)key * measurements->repeats;
}

/* The number, if it is the same in all of a side's repeats, where absence is 0; else NAN. */
double constant_of(const Tally *tally, Index repeats);

#endif
