#include "analysis/comparing/levels.h"

#include <math.h>

#include "analysis/comparing/statistics.h"
#include "base/number.h"
#include "base/sort.h"

/* A level lasts this many values, or two at either end, where it may go on. */
enum { SHORTEST_LEVEL = 3, SHORTEST_AT_AN_END = 2 };

/* All on logarithms. */
#define LEAST_NOISE 0.001
#define LEAST_STEP 0.01
#define OUTLIER_DEVIATIONS 4.0

/* The values that are no outliers, with running sums so that any stretch's mean and spread cost nothing. */
typedef struct {
    Index count, *position;
    double *sum, *squares;
} Series;

/* The standard deviation, from the median distance between neighbours, which neither steps nor outliers move. */
static double estimate_noise(const double *logs, Index count) {
    VECTOR(double) distances = {0};
    for (Index i = 1; i < count; i++)
        PUSH(distances, fabs(logs[i] - logs[i - 1]));
    SORT(distances, doubles_ascending, NULL);
    double median = distances.count ? distances.items[(distances.count - 1) / 2] : 0;
    free(distances.items);
    return fmax(median / 0.954, LEAST_NOISE);
}

static bool stands_alone(const double *logs, Index count, Index i, double noise) {
    /* At an end, the next two stand in for the neighbours. */
    double first = logs[i] - logs[i ? i - 1 : 2], second = logs[i] - logs[i + 1 < count ? i + 1 : i - 2];
    return first * second > 0 && fmin(fabs(first), fabs(second)) > fmax(OUTLIER_DEVIATIONS * noise, LEAST_STEP);
}

static double mean_between(const Series *series, Index from, Index to) {
    return (series->sum[to] - series->sum[from]) / (to - from);
}

static double scatter_between(const Series *series, Index from, Index to) {
    return fmax(0, series->squares[to] - series->squares[from] - pow(mean_between(series, from, to), 2) * (to - from));
}

/* The cuts, with 0 and the end, that leave least scatter when each cut has a price. Returns how many. */
static Index cut_into_levels(const Series *series, double noise, Index *cuts) {
    Index count = series->count, *previous = allocate(count + 1, sizeof *previous), found = 0;
    double *cost = allocate(count + 1, sizeof *cost), price = 3 * log(count) * noise * noise;
    for (Index to = 1; to <= count; to++) {
        cost[to] = INFINITY;
        for (Index from = 0; from + SHORTEST_AT_AN_END <= to; from++) {
            double own = cost[from] + scatter_between(series, from, to) + price;
            if (own < cost[to] && (!from || to == count || to - from >= SHORTEST_LEVEL)) {
                cost[to] = own;
                previous[to] = from;
            }
        }
    }
    for (Index at = count; at; at = previous[at])
        found++;
    for (Index at = count, i = found + 1; i-- > 0; at = previous[at])
        cuts[i] = at;
    free(previous);
    free(cost);
    return found + 1;
}

static double test_cut(const Series *series, const Index *cut, Index extra_freedom) {
    double before = cut[0] - cut[-1], after = cut[1] - cut[0];
    double step = mean_between(series, cut[0], cut[1]) - mean_between(series, cut[-1], cut[0]);
    double variance =
        (scatter_between(series, cut[-1], cut[0]) + scatter_between(series, cut[0], cut[1])) / (before + after - 2);
    double error = sqrt(fmax(variance, pow(LEAST_NOISE, 2)) * (1 / before + 1 / after));
    return fabs(step) < LEAST_STEP ? (double)INFINITY
                                   : series->count * two_tails(step / error, before + after - 2 + extra_freedom);
}

/* Takes out the weakest cut until all that are left pass. Returns how many are left. */
static Index drop_weak_cuts(const Series *series, Index *cuts, Index count, double alpha, Index extra_freedom) {
    for (;;) {
        Index weakest = 0;
        double highest = alpha;
        for (Index i = 1; i + 1 < count; i++) {
            double p = test_cut(series, &cuts[i], extra_freedom);
            weakest = p > highest ? i : weakest;
            highest = fmax(highest, p);
        }
        if (!weakest)
            return count;
        memmove(&cuts[weakest], &cuts[weakest + 1], (--count - weakest) * sizeof *cuts);
    }
}

void find_steps(const double *values, Index count, double alpha, Index extra_freedom, bool *is_outlier, Steps *steps) {
    double *logs = allocate(count, sizeof *logs), largest = 0;
    for (Index i = 0; i < count; i++)
        largest = fmax(largest, values[i]);
    for (Index i = 0; i < count; i++) /* What is not there counts as very small. */
        logs[i] = log(fmax(values[i] / largest, 1e-4));
    double noise = estimate_noise(logs, count);
    Series series = {0, allocate(count, sizeof(Index)), allocate(count + 1, sizeof(double)),
                     allocate(count + 1, sizeof(double))};
    for (Index i = 0; i < count && count >= 2 * SHORTEST_AT_AN_END; i++) {
        if ((is_outlier[i] = stands_alone(logs, count, i, noise)))
            continue;
        series.sum[series.count + 1] = series.sum[series.count] + logs[i];
        series.squares[series.count + 1] = series.squares[series.count] + logs[i] * logs[i];
        series.position[series.count++] = i;
    }
    Index *cuts = allocate(count + 2, sizeof *cuts);
    Index found = series.count < 2 * SHORTEST_AT_AN_END ? 0 : cut_into_levels(&series, noise, cuts);
    found = drop_weak_cuts(&series, cuts, found, alpha, extra_freedom);
    for (Index i = 1; i + 1 < found; i++) {
        /* An outlier just before the cut belongs to the level that it is nearer to. */
        Index position = series.position[cuts[i]];
        double before = mean_between(&series, cuts[i - 1], cuts[i]),
               after = mean_between(&series, cuts[i], cuts[i + 1]);
        position -= is_outlier[position - 1] && fabs(logs[position - 1] - after) < fabs(logs[position - 1] - before);
        PUSH(*steps, (Step){position, test_cut(&series, &cuts[i], extra_freedom)});
    }
    void *blocks[] = {logs, cuts, series.position, series.sum, series.squares};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}
