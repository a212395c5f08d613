/* What the rules share. Each proposes remedies, which savings.c then replays. */
#ifndef TSDB_DERIVE_SAVINGS_STUDY_H
#define TSDB_DERIVE_SAVINGS_STUDY_H

#include "derive/savings/savings.h"

/* Of a step, or of the capture. */
#define LEAST_SHARE 0.02

typedef struct Study Study;
typedef struct Remedy Remedy;

struct Remedy {
    const char *rule;
    void (*apply)(const Study *study, const Remedy *remedy, Pace *pace);
    Name subject;
    StringId detail;
    const char *variant; /* Which advice fits; or NULL. */
    double count;        /* Of calls or launches, in a step. */
    double most;         /* The share that it cannot save more than. */
    bool is_general;     /* It names no cause, and so gets only the time that the others leave. */
    double saving_ns, whole_ns;
    const char *next_limit;
    bool is_per_step;
};

struct Study {
    Layer *layer; /* Perhaps only the start of it. */
    const PathNames *names;
    const PathShares *shares; /* The largest first. */
    Timetable table;
    Baseline baseline;
    double steps, steady_ns; /* How many steps are no warm-up, or 1; and how long they or the capture last. */
    bool *is_steady;         /* By interval. */
    Index *namers;           /* By interval: the one that names the time in which it is innermost, or NO_INDEX. */
    Index *frames;           /* By interval: the user's Python frame around it. */
    bool *is_fused;          /* By launch: fusion would save it. */
    VECTOR(Remedy) remedies;
};

bool is_steady_launch(const Study *study, const Launch *launch);

double share_of_category(const Study *study, PathCategory category);

/* The largest of a category; a name of 0 if there is none. */
PathShare largest_share(const Study *study, PathCategory category);

/* Sums amounts by pairs of strings, and knows which has the most. Zero-initialise it. */
typedef struct {
    Interner keys;
    VECTOR(double) sums;
    StringId first, second;
    double most, all;
} Tally;

void tally_add(Tally *tally, StringId first, StringId second, double amount);
void tally_free(Tally *tally);

/* The rules. That of names comes last, since it leaves out what the others have taken. */
void propose_input(Study *study);
void propose_communication(Study *study);
void propose_syncs(Study *study);
void propose_allocations(Study *study);
void propose_pageable_copies(Study *study);
void propose_fusion(Study *study);
void propose_names(Study *study);

/* Whether a rule was proposed. */
bool has_remedy(const Study *study, const char *rule);

bool is_allocation_label(const Layer *layer, const Label *label);

#endif
