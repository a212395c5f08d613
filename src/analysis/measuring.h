/* Reads the value of every name in every repeat, from the views costs and headlines. For compare.c alone. */
#ifndef TSDB_ANALYSIS_MEASURING_H
#define TSDB_ANALYSIS_MEASURING_H

#include "analysis/compare.h"

/* For each change, a value for each base repeat and then each new one. NAN where the name does not occur. */
typedef VECTOR(double) Measurements;

/* Adds the comparison's changes, with their kinds, counts and presence. */
bool measure_sides(Session *session, Comparison *comparison, Measurements *measurements, Error *error);

#endif
