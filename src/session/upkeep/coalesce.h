/* Makes one row of those that a change of names has made alike. It needs no events, so it serves summaries too. */
#ifndef TSDB_SESSION_UPKEEP_COALESCE_H
#define TSDB_SESSION_UPKEEP_COALESCE_H

#include "session/session.h"
#include "session/sql/model.h"

/* Counts and times are summed. A median becomes the weighted mean of the medians.
 * Frames, stacks and the rows that views group by name themselves stay apart. */
bool coalesce_rows(Session *session, int64_t layer_id, const Model *model, Error *error);

#endif
