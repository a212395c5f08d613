/* What changed between two layers or runs, whether it is real, and why. docs/comparing.md gives the method. */
#ifndef TSDB_ANALYSIS_COMPARING_COMPARE_H
#define TSDB_ANALYSIS_COMPARING_COMPARE_H

#include <math.h>

#include "analysis/comparing/kinds.h"
#include "analysis/comparing/sides.h"
#include "analysis/comparing/versions.h"
#include "analysis/stacks/drill_down.h"
#include "base/renaming.h"

typedef enum {
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_UNCLEAR,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_UNTESTED,
    VERDICT_MOVED
} Verdict;

/* OWN is what a name answers for: a function's own code and the library code under it, a Python frame's time outside
 * ops, or a cost together with those that moved into it. */
typedef enum { TOTAL, TYPICAL, OWN, MEASURE_COUNT } Measure;

/* What a row is, where that bears on how it is judged. The views spell these as measuring.c lists them. */
typedef enum {
    NATURE_PLAIN,
    NATURE_MEAN,       /* A headline that does not grow with the capture's length. */
    NATURE_OCCASIONAL, /* A headline that a sound capture may lack. */
    NATURE_WALL,       /* The headline of how long the program ran. */
    NATURE_LENGTH,     /* A headline that says nothing of speed, such as a log's length. */
    NATURE_WORK,       /* A headline of time on the CPU. */
    NATURE_STEP,       /* A step, which is around everything, and so never the cause. */
    NATURE_ECHO,
    NATURE_WRAPPER,
    NATURE_COUNT
} Nature;

/* How many names a comparison blames at most. */
enum { BLAMED = 3 };

/* One measure of one name, on both sides. What does not apply is NAN. */
typedef struct {
    double mean[SIDE_COUNT]; /* Over the repeats. What is no work is left out. */
    double
        estimate[SIDE_COUNT]; /* The means, or where those belie the test, the typical repeat: the geometric means. */
    double ci_low, ci_high;   /* In percent. */
    double p, p_adjusted;
    double error; /* The standard error of the change, as a share of the base. */
} Test;

/* One kind and name. */
typedef struct {
    Index kind, key, unit; /* In Comparison.kinds, keys and units. `key` is also its row of the Measurements. */
    Nature nature;
    Index present[SIDE_COUNT];              /* In how many repeats. */
    double count[SIDE_COUNT];               /* Means over the repeats, as are the next two. */
    double echo[MEASURE_COUNT][SIDE_COUNT]; /* The part that only shows other costs again. */
    double wrapper[SIDE_COUNT];             /* The part of the total that is spans around most of the capture. */
    double grain[SIDE_COUNT];               /* What one sample adds to a repeat; 0 if it was not sampled. */
    bool has_own;                           /* It is blamed by OWN. */
    bool is_broken;                         /* A library function at which stacks end. */
    double whole;                           /* All the work of its kind in the base. */
    Test tests[MEASURE_COUNT];
    Measure basis; /* The test that the verdict rests on. */
    Verdict verdict;
    const char *cause;
    Index caller, structure, replaces; /* In Comparison.texts, or NO_INDEX. The caller is the one that changed most. */
    Index moved_from, moved_to;        /* Likewise: a name, or two threads. */
    Index through, path;               /* Likewise: what holds the growth beneath it, and above it. */
    int blame;                         /* 1 to BLAMED, or 0. */
    Measure blamed_by;                 /* For one that could be blamed: the measure that grew, */
    double guilt;                      /* and how much of that it is to blame for. Else 0. */
    bool matters;                      /* Is large enough, and if added or removed is so in most repeats. */
    bool fails;                        /* Trips --fail-above. */
} Change;

typedef struct {
    Index kind, unit;
} ChangeKey;

typedef struct {
    const char *kind, *per, *metric; /* Any may be NULL. */
    double fail_above, min_share;    /* Percentages. With NAN, there is no gate. */
    DrillDown drill;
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
    double window_seconds;  /* If every capture is a window of this one length and has no steps; else 0. */
    bool is_blind;          /* They are such windows, and nothing but their totals could tell of speed. */
    VECTOR(Change) changes; /* By kind, then those that matter most first. */
    Gate gate;
    Kinds kinds;
    Interner keys; /* Of ChangeKey, followed by a name. */
    Interner units, texts;
    Renaming replaced; /* Kernels that are counted in the row of the one that replaces them. */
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

/* The first headline of this nature that both sides have, or NULL. */
const Change *find_headline(const Comparison *comparison, Nature nature);

/* The row with this place in the blame, or NULL. */
const Change *find_blamed(const Comparison *comparison, int place);

/* Every op is also an interval, and once is enough. */
bool repeats_an_op(const Comparison *comparison, const Change *change);

/* Whether its count is one of calls, which have a length. */
bool counts_calls(const Comparison *comparison, const Change *change);

/* With --kind, a few other kinds are measured only to explain that one. */
bool is_asked_for(const Comparison *comparison, const Change *change);

/* Whether the gate and a trend watch it: it repeats no op, and its kind does more than explain or was asked for. */
bool counts_on_its_own(const Comparison *comparison, const Change *change);

static inline double change_value(const Change *change, int side) {
    return change->tests[TOTAL].mean[side];
}

static inline bool change_is_mean(const Change *change) {
    return change->nature == NATURE_MEAN;
}

/* Such as a wait for the GPU, or a library's Python function under one of the program's. */
static inline bool only_echoes(const Change *change) {
    return change->kind == KIND_INTERVAL && change_value(change, NEW) > 0 &&
           change->echo[TOTAL][NEW] >= change_value(change, NEW) * (1 - 1e-9);
}

static inline double change_growth(const Change *change, Measure measure) {
    return change->tests[measure].estimate[NEW] - change->tests[measure].estimate[BASE];
}

static inline double change_delta(const Change *change) {
    return change_value(change, NEW) - change_value(change, BASE);
}

/* NAN if the base is 0. */
static inline double change_percent(const Change *change, Measure measure) {
    double base = change->tests[measure].estimate[BASE];
    return base > 0 ? 100 * change_growth(change, measure) / base : (double)NAN;
}

/* Whether the mean tells another story than the typical repeat. */
static inline bool mean_disagrees(const Test *test) {
    return test->mean[BASE] != test->estimate[BASE] || test->mean[NEW] != test->estimate[NEW];
}

static inline double mean_percent(const Test *test) {
    return 100 * (test->mean[NEW] / test->mean[BASE] - 1);
}

#endif
