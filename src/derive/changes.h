/* The WHAT=FACTOR of `tsdb whatif`: which lengths a change is about. */
#ifndef TSDB_DERIVE_CHANGES_H
#define TSDB_DERIVE_CHANGES_H

#include "derive/replay.h"

typedef enum {
    CHANGE_GPU,
    CHANGE_COMPUTE,
    CHANGE_COMMUNICATION,
    CHANGE_MEMORY,
    CHANGE_HOST,
    CHANGE_INPUT,
    CHANGE_SYNCS,
    CHANGE_OP, /* This and the rest have a pattern. */
    CHANGE_KERNEL,
    CHANGE_FRAME,
    CHANGE_KIND_COUNT
} ChangeKind;

extern const char *const change_kind_names[CHANGE_KIND_COUNT];

typedef struct {
    ChangeKind kind;
    char *pattern; /* A GLOB, or NULL. */
    float factor;
} Change;

/* Multiplies the pace. False if the layer has nothing of the kind. */
bool apply_change(const Timetable *timetable, const Change *change, Pace *pace);

/* Whether a change with a pattern tries it on this label. */
bool is_subject_of(ChangeKind kind, const Label *label);

#endif
