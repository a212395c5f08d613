/* What changed between two layers or runs, whether it is real, and why. docs/comparing.md gives the method. */
#ifndef TSDB_ANALYSIS_COMPARING_COMPARE_H
#define TSDB_ANALYSIS_COMPARING_COMPARE_H

#include <math.h>

#include "analysis/comparing/kinds.h"
#include "analysis/comparing/sides.h"
#include "analysis/comparing/versions.h"
#include "base/interner.h"

typedef enum {
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_UNCLEAR,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_UNTESTED
} Verdict;

typedef enum { TOTAL, TYPICAL, MEASURE_COUNT } Measure;

/* How many names a comparison blames at most. */
enum { BLAMED = 3 };

/* One measure of one name, on both sides. What does not apply is NAN. */
typedef struct {
    double mean[SIDE_COUNT]; /* Over the repeats. What is no work is left out. */
    double ci_low, ci_high;  /* In percent. */
    double p, p_adjusted;
    double error; /* The standard error of the change, as a share of the base. */
} Test;

/* One kind and name. */
typedef struct {
    Index kind, key, unit;      /* In Comparison.kinds, keys and units. `key` is also its row of the Measurements. */
    bool is_mean;               /* A headline that does not grow with the capture's length. */
    bool is_occasional;         /* A headline that a sound capture may lack. */
    Index present[SIDE_COUNT];  /* In how many repeats. */
    double count[SIDE_COUNT];   /* Means over the repeats, as are the next two. */
    double echo[SIDE_COUNT];    /* The part of the typical cost that only shows other costs again. */
    double wrapper[SIDE_COUNT]; /* The part of the total that is spans around most of the capture. */
    double depth;               /* Of a function, from the root. */
    double whole;               /* All the work of its kind in the base. */
    Test tests[MEASURE_COUNT];
    Measure basis; /* The test that the verdict rests on. */
    Verdict verdict;
    const char *cause;
    Index caller, structure, replaces; /* In Comparison.texts, or NO_INDEX. The caller is the one that changed most. */
    int blame;                         /* 1 to BLAMED, or 0. */
    bool matters;                      /* Is large enough, and if added or removed is so in most repeats. */
    bool fails;                        /* Trips --fail-above. */
} Change;

typedef struct {
    Index kind, unit;
} ChangeKey;

typedef struct {
    const char *kind, *per, *metric; /* Any may be NULL. */
    double fail_above, min_share;    /* Percentages. With NAN, there is no gate. */
} CompareOptions;

typedef enum { GATE_NONE, GATE_PASSED, GATE_INCONCLUSIVE, GATE_FAILED } GateOutcome;

typedef struct {
    GateOutcome outcome;
    const Change *reason; /* The first that fails, or the least certain. NULL if there are no repeats to go by. */
    Index failures;
    /* If inconclusive: the smallest change that the repeats could show, in percent, and how many more a side would
     * need. NAN if that is unknown. */
    double smallest_visible, more_repeats;
} Gate;

typedef struct {
    CompareOptions options;
    Side sides[SIDE_COUNT];
    bool tested;
    VECTOR(Change) changes; /* By kind, then those that matter most first. */
    Gate gate;
    Kinds kinds;
    Interner keys; /* Of ChangeKey, followed by a name. */
    Interner units, texts;
    Remarks remarks;
    VersionGap versions;
} Comparison;

/* Fill in the options, and zero the rest. Free the comparison even when this fails. */
bool compare(Session *session, const char *base, const char *other, Comparison *comparison, Error *error);

/* The same, for a comparison whose sides are filled in too. */
bool compare_sides(Session *session, Comparison *comparison, Error *error);
void comparison_free(Comparison *comparison);

Text change_name(const Comparison *comparison, const Change *change);
Text change_unit(const Comparison *comparison, const Change *change);

/* NO_TEXT for NO_INDEX. */
Text comparison_text(const Comparison *comparison, Index text);

/* A replaced kernel is called that, whatever the verdict on the pair. */
const char *verdict_name(const Change *change);

/* The key of the change of this kind and name, in the unit of `like`; or NO_INDEX. */
Index find_key(const Comparison *comparison, Index kind, const Change *like, Text name);

/* Every op is also an interval, and once is enough. */
bool repeats_an_op(const Comparison *comparison, const Change *change);

/* Whether the gate and a trend watch it: it repeats no op, and its kind does more than explain or was asked for. */
bool counts_on_its_own(const Comparison *comparison, const Change *change);

static inline double change_value(const Change *change, int side) {
    return change->tests[TOTAL].mean[side];
}

static inline double change_growth(const Change *change, Measure measure) {
    return change->tests[measure].mean[NEW] - change->tests[measure].mean[BASE];
}

static inline double change_delta(const Change *change) {
    return change_growth(change, TOTAL);
}

/* NAN if the base is 0. */
static inline double change_percent(const Change *change, Measure measure) {
    double base = change->tests[measure].mean[BASE];
    return base > 0 ? 100 * change_growth(change, measure) / base : (double)NAN;
}

#endif
