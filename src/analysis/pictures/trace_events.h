/* A layer of any kind as the events of a Chrome trace, from the statements of schema/exports/. */
#ifndef TSDB_ANALYSIS_PICTURES_TRACE_EVENTS_H
#define TSDB_ANALYSIS_PICTURES_TRACE_EVENTS_H

#include "session/sql/query.h"

/* The columns of an event. schema/exports/events.sql explains them. */
enum {
    EVENT_PHASE,
    EVENT_PID,
    EVENT_TID,
    EVENT_CATEGORY,
    EVENT_NAME,
    EVENT_START,
    EVENT_DURATION,
    EVENT_ID,
    EVENT_SCOPE,
    EVENT_ARGUMENTS,
    EVENT_LANE,
    EVENT_VALUES
};

/* Returns false to hear no more. */
typedef bool (*EventHandler)(void *context, Query *event);

/* Adds the layer's own top-level keys, if it is a trace that has any, each followed by a comma. */
bool add_trace_keys(Buffer *out, Session *session, int64_t layer_id, Error *error);

/* The names of processes and threads come first, as events of phase M. */
bool each_trace_event(Session *session, int64_t layer_id, EventHandler handle, void *context, Error *error);

#endif
