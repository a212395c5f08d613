/* The two sides of a comparison: their layers, how those make up repeats, and whether they are alike. */
#ifndef TSDB_ANALYSIS_COMPARING_SIDES_H
#define TSDB_ANALYSIS_COMPARING_SIDES_H

#include "base/buffer.h"
#include "base/memory.h"
#include "session/session.h"

enum { BASE, NEW, SIDE_COUNT };

typedef struct {
    int64_t id;
    Index repeat;   /* From 0. */
    double share;   /* Of its repeat's value: one over the number of ranks. */
    double divisor; /* Its length in the unit of --per, 1 without that, and NAN if it has none. */
} SideLayer;

typedef struct {
    const char *name;
    VECTOR(SideLayer) layers;
    Index repeats;
    Index copies; /* Repeats that were left out, since they are the very captures of another. */
} Side;

typedef VECTOR(char *) Remarks;

/* `per` is as given to --per, or NULL. Fails if the repeats are made of different parts. The caller frees side->layers.
 */
bool side_load(Session *session, const char *name, const char *per, Side *side, Error *error);

/* Gives each layer its length in that unit of --per. */
bool side_divide(Session *session, const char *per, Side *side, Error *error);

typedef struct {
    double seconds; /* If every capture seems to have been stopped after this long; else 0. */
    bool has_steps, steps_differ;
} Windows;

bool find_windows(Session *session, const Side sides[SIDE_COUNT], Windows *windows, Error *error);

/* Adds the repeats of `other` to the side, or with `as_one` their mean as a single repeat. */
void side_add(Side *side, const Side *other, bool as_one);

/* Adds the ids of these sides' layers as a JSON array, for SQL's json_each. */
void add_layer_ids(Buffer *out, const Side *sides, Index count);

/* Adds SQL for the user to run, which compares the first layer of each side. */
bool add_comparison_sql(Buffer *out, Session *session, const Side sides[SIDE_COUNT], Error *error);

/* Adds a remark for each way in which the sides differ that could pass for a change in speed. */
bool find_unlikeness(Session *session, const Side sides[SIDE_COUNT], const char *per, const char *metric,
                     Remarks *remarks, Error *error);

/* The most GPUs that any one layer of the sides uses. */
bool count_devices(Session *session, const Side sides[SIDE_COUNT], int64_t *devices, Error *error);

#endif
