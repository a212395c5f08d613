/* --callers, --callees and --lines. */
#ifndef TSDB_ANALYSIS_STACKS_DRILL_DOWN_H
#define TSDB_ANALYSIS_STACKS_DRILL_DOWN_H

#include "session/catalog.h"

typedef enum { DRILL_CALLERS, DRILL_CALLEES, DRILL_LINES, DRILL_COUNT } Drill;

/* A GLOB of functions for each, or NULL. */
typedef struct {
    const char *globs[DRILL_COUNT];
} DrillDown;

static inline bool drills_down(const DrillDown *drill) {
    return drill->globs[DRILL_CALLERS] || drill->globs[DRILL_CALLEES] || drill->globs[DRILL_LINES];
}

/* Fails, with the nearest names, if a GLOB matches no function of these layers, whose ids are a JSON array. */
bool check_drill_down(Session *session, Text ids, const DrillDown *drill, Error *error);

#endif
