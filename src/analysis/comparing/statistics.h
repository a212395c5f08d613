/* The significance tests behind `tsdb compare`. */
#ifndef TSDB_ANALYSIS_COMPARING_STATISTICS_H
#define TSDB_ANALYSIS_COMPARING_STATISTICS_H

#include "base/memory.h"

typedef struct {
    const double *values;
    Index count;
    double least_variance; /* What they are known to vary by, even if these few happen not to. */
} Observations;

typedef struct {
    double difference; /* The second mean less the first. */
    double low, high;  /* Its 95% confidence interval. */
    double p;          /* Two-sided. */
    double error;      /* The standard error of the difference. */
} Welch;

double mean_of(Observations observations);
double variance_of(Observations observations);

/* The chance that Student's t lies further from 0 than `t`. */
double two_tails(double t, double freedom);

/* Welch's t-test, which allows unequal variances. Each side needs two values or more. */
Welch welch_test(Observations first, Observations second);

/* Replaces p-values with Benjamini and Hochberg's adjusted ones, which bound the share of false discoveries. */
void adjust_p_values(double *p, Index count);

#endif
