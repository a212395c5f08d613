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
/* A step is this many times what three in four neighbours differ by at most: for even noise, 2.4 deviations. */
#define STANDING_OUT 1.5
#define STARKLY 5.0
#define LEAST_STRUCTURAL_STEP 0.2

/* The values that are no outliers, with running sums so that any stretch's mean and spread cost nothing. */
typedef struct {
    Index count, *position;
    double *sum, *squares;
    double least_step;
} Series;

/* The distance between neighbours that this share of them keep within, but for the largest, which may be a step. */
static double usual_distance(const double *logs, Index count, double share) {
    VECTOR(double) distances = {0};
    for (Index i = 1; i < count; i++)
        PUSH(distances, fabs(logs[i] - logs[i - 1]));
    SORT(distances, doubles_ascending, NULL);
    double distance = distances.count > 1 ? distances.items[(Index)(share * (distances.count - 2))] : 0;
    free(distances.items);
    return distance;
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
    return fabs(step) < series->least_step
               ? (double)INFINITY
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

void find_steps(const double *values, Index count, double alpha, Index extra_freedom, bool *is_outlier,
                LevelSteps *steps) {
    double *logs = allocate(count, sizeof *logs), largest = 0;
    for (Index i = 0; i < count; i++)
        largest = fmax(largest, values[i]);
    for (Index i = 0; i < count; i++) /* What is not there counts as very small. */
        logs[i] = log(fmax(values[i] / largest, 1e-4));
    /* The standard deviation, from the median distance, which neither steps nor outliers move. */
    double noise = fmax(usual_distance(logs, count, 0.5) / 0.954, LEAST_NOISE);
    double usual = usual_distance(logs, count, 0.75);
    Series series = {0, allocate(count, sizeof(Index)), allocate(count + 1, sizeof(double)),
                     allocate(count + 1, sizeof(double)), fmax(LEAST_STEP, STANDING_OUT * usual)};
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
        PUSH(*steps, (LevelStep){position, test_cut(&series, &cuts[i], extra_freedom),
                                 fabs(after - before) >= STARKLY * usual});
    }
    FREE_ALL(logs, cuts, series.position, series.sum, series.squares);
}

static bool is_same(double a, double b) {
    return fabs(a - b) <= 1e-9 * fabs(a);
}

static double mean_log(const double *values, Index from, Index to) {
    double sum = 0;
    for (Index i = from; i < to; i++)
        sum += log(fmax(values[i], 1));
    return sum / (to - from);
}

void find_structural_steps(const double *values, const double *structures, Index count, LevelSteps *steps) {
    for (Index before = 0, from = 0, to = 1; from < count; before = from, from = to++) {
        while (to < count && is_same(structures[from], structures[to]))
            to++;
        if (from - before >= (before ? SHORTEST_LEVEL : SHORTEST_AT_AN_END) &&
            to - from >= (to < count ? SHORTEST_LEVEL : SHORTEST_AT_AN_END) &&
            fabs(mean_log(values, from, to) - mean_log(values, before, from)) >= LEAST_STRUCTURAL_STEP)
            PUSH(*steps, (LevelStep){from, 0, false});
    }
}
