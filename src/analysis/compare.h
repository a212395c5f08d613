/* What changed between two layers or runs, and whether it is real. docs/comparing.md gives the method. */
#ifndef TSDB_ANALYSIS_COMPARE_H
#define TSDB_ANALYSIS_COMPARE_H

#include "analysis/kinds.h"
#include "analysis/sides.h"
#include "base/interner.h"

typedef enum {
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_UNCLEAR,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_UNTESTED
} Verdict;

/* One kind and name. What does not apply is NAN. */
typedef struct {
    Index kind, key, unit;                       /* In Comparison.kinds, keys and units. */
    bool is_mean;                                /* A headline that does not grow with the capture's length. */
    Index present[SIDE_COUNT];                   /* In how many repeats. */
    Index layers_in_repeat;                      /* How many gave the latest repeat a value. */
    double value[SIDE_COUNT], count[SIDE_COUNT]; /* Means over the repeats. What is no work is left out. */
    double percent, ci_low, ci_high, p, p_adjusted;
    Verdict verdict;
    bool matters; /* Is large enough, and if added or removed is so in most repeats. */
    bool fails;   /* Trips --fail-above. */
} Change;

typedef struct {
    Index kind, unit;
} ChangeKey;

typedef struct {
    const char *names[SIDE_COUNT];
    const char *kind, *per;       /* Either may be NULL. */
    double fail_above, min_share; /* Percentages. With NAN, nothing fails. */
} CompareOptions;

typedef struct {
    CompareOptions options;
    Side sides[SIDE_COUNT];
    bool tested;
    VECTOR(Change) changes; /* By kind, then those that matter most first. */
    Kinds kinds;
    Interner keys; /* Of ChangeKey, followed by a name. */
    Interner units;
    Remarks remarks;
} Comparison;

/* Free the comparison even when this fails. */
bool compare(Session *session, const CompareOptions *options, Comparison *comparison, Error *error);
void comparison_free(Comparison *comparison);

Text change_unit(const Comparison *comparison, const Change *change);

/* Whether any change of this kind has the same name. */
bool has_namesake(const Comparison *comparison, const Change *change, Index kind);
const char *verdict_name(Verdict verdict);
Text change_name(const Comparison *comparison, const Change *change);

static inline double change_delta(const Change *change) {
    return change->value[NEW] - change->value[BASE];
}

/* Such as "more calls" or "slower calls"; NULL where calls explain nothing. */
const char *change_cause(const Comparison *comparison, const Change *change);

#endif
