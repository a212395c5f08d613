/* What changed between two layers or runs, and whether it is real. docs/comparing.md gives the method. */
#ifndef TSDB_ANALYSIS_COMPARE_H
#define TSDB_ANALYSIS_COMPARE_H

#include "analysis/sides.h"
#include "base/interner.h"

#define COST_KINDS "headline|kernel|op_gpu|op_cpu|interval|stage|symbol|stall"

/* In the order of COST_KINDS. */
typedef enum {
    KIND_HEADLINE,
    KIND_KERNEL,
    KIND_OP_GPU,
    KIND_OP_CPU,
    KIND_INTERVAL,
    KIND_STAGE,
    KIND_SYMBOL,
    KIND_STALL,
    KIND_COUNT
} Kind;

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
    Kind kind;
    Index key; /* In Comparison.keys. */
    bool in_samples;
    bool is_mean;              /* A headline that does not grow with the capture's length. */
    Index present[SIDE_COUNT]; /* In how many repeats. */
    Index layers_in_repeat;    /* How many gave the latest repeat a value. */
    double value[SIDE_COUNT], count[SIDE_COUNT], idle[SIDE_COUNT]; /* Means over the repeats. */
    double percent, ci_low, ci_high, p, p_adjusted;
    Verdict verdict;
    bool matters; /* Is large enough, is work, and if added or removed is so in most repeats. */
    bool fails;   /* Trips --fail-above. */
} Change;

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
    Interner keys;          /* A kind as one byte, then a name. */
    Remarks remarks;
} Comparison;

/* Free the comparison even when this fails. */
bool compare(Session *session, const CompareOptions *options, Comparison *comparison, Error *error);
void comparison_free(Comparison *comparison);

Text kind_name(Kind kind);
const char *verdict_name(Verdict verdict);
Text change_name(const Comparison *comparison, const Change *change);

static inline double change_delta(const Change *change) {
    return change->value[NEW] - change->value[BASE];
}

/* Such as "more calls" or "slower calls"; NULL where calls explain nothing. */
const char *change_cause(const Change *change);

#endif
