/* Where in a row of runs the costs changed for good, and what each change is to be blamed on. */
#ifndef TSDB_ANALYSIS_COMPARING_TREND_H
#define TSDB_ANALYSIS_COMPARING_TREND_H

#include "analysis/comparing/measuring.h"

typedef struct {
    Index run;             /* The first after the change. */
    double p;              /* Of its surest name. */
    bool is_stark;         /* As in LevelStep, of any name. */
    Comparison comparison; /* Of the runs on either side, as far as the next change. */
} Shift;

/* Zero-initialise it. */
typedef struct {
    VECTOR(Side) runs;
    VECTOR(char *) tags;       /* By run: its layers' tags, as KEY=VALUE separated by spaces. */
    Comparison all;            /* Its base has each run as one repeat. It is only measured, not judged. */
    Measurements measurements; /* Of that. */
    VECTOR(Shift) shifts;
    VersionGap versions; /* What it leaves out is followed only among runs that one version read. */
} Trend;

/* The runs' names must outlive the trend. Free it even when this fails. */
bool find_trend(Session *session, const char *const *runs, Index count, const CompareOptions *options, Trend *trend,
                Error *error);
void trend_free(Trend *trend);

/* The keys of what is worth drawing: the headlines, or under --kind the costliest names of the last run. Returns how
 * many there are. */
enum { MOST_SERIES = 12 };
Index choose_series(const Comparison *history, const Measurements *measurements, Index keys[MOST_SERIES]);

/* The key of the cost that is this change of a shift's comparison, or NO_INDEX. */
Index find_in_history(const Comparison *history, const Comparison *shift, const Change *change);

/* Measures those again, and what is blamed, with every repeat of every run as a repeat of the base. Free both even when
 * this fails. */
bool measure_repeats(Session *session, const Trend *trend, Comparison *history, Measurements *measurements,
                     Error *error);

/* Whether a change is part of what happened at its shift. */
bool is_part_of_shift(const Comparison *comparison, const Change *change);

/* Whether the change trips --fail-above, and no later shift took it back. */
bool still_fails(const Trend *trend, Index shift, const Change *change);

#endif
