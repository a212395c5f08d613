#include "analysis/comparing/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/sort.h"

enum { MAX_TERMS = 2000, BISECTIONS = 40 };

#define CONFIDENCE_TAIL 0.05
/* Past the critical value for one degree of freedom, 12.7, which is the largest. */
#define LARGEST_CRITICAL_T 16.0

double mean_of(Observations observations) {
    /* Offsets from the first, so that equal values have exactly their own mean. */
    double sum = 0;
    for (Index i = 0; i < observations.count; i++)
        sum += observations.values[i] - observations.values[0];
    return observations.count ? observations.values[0] + sum / observations.count : 0;
}

double variance_of(Observations observations) {
    double mean = mean_of(observations), squares = 0;
    for (Index i = 0; i < observations.count; i++)
        squares += (observations.values[i] - mean) * (observations.values[i] - mean);
    return fmax(squares / (observations.count - 1), observations.least_variance);
}

/* The regularized incomplete beta function by its hypergeometric series, which converges quickly for small x. */
static double beta_series(double x, double a, double b) {
    double term = 1, sum = 1;
    for (int n = 0; n < MAX_TERMS && term > sum * 1e-17; n++) {
        term *= x * (a + b + n) / (a + 1 + n);
        sum += term;
    }
    return sum * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a + 1) - lgamma(b));
}

double two_tails(double t, double freedom) {
    double a = freedom / 2, b = 0.5, x = freedom / (freedom + t * t);
    return x < (a + 1) / (a + b + 2) ? beta_series(x, a, b) : 1 - beta_series(t * t / (freedom + t * t), b, a);
}

static double critical_t(double freedom) {
    double low = 0, high = LARGEST_CRITICAL_T;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(two_tails(middle, freedom) > CONFIDENCE_TAIL ? &low : &high) = middle;
    }
    return high;
}

Welch welch_test(Observations first, Observations second) {
    double difference = mean_of(second) - mean_of(first), a = variance_of(first) / first.count,
           b = variance_of(second) / second.count;
    if (a + b <= 0)
        return (Welch){difference, difference, difference, difference == 0, 0};
    double error = sqrt(a + b), freedom = (a + b) * (a + b) / (a * a / (first.count - 1) + b * b / (second.count - 1));
    double margin = critical_t(freedom) * error;
    return (Welch){difference, difference - margin, difference + margin, two_tails(difference / error, freedom), error};
}

void adjust_p_values(double *p, Index count) {
    Index *order = sorted_order(p, count, sizeof *p, doubles_ascending, NULL);
    double least = 1;
    for (Index rank = count; rank > 0; rank--) {
        least = fmin(least, p[order[rank - 1]] * count / rank);
        p[order[rank - 1]] = least;
    }
    free(order);
}
