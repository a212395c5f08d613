/* Summaries: layers with all their totals, and no single events. */
#ifndef TSDB_SESSION_SUMMARY_H
#define TSDB_SESSION_SUMMARY_H

#include "session/session.h"

/* Whether a summary has no rows in this table. */
bool is_event_table(const char *name);

/* Marks the layer `id` as a summary of the layer `source_id` in `source`, which may be the very same, and keeps the
 * rows of the views that read its events. */
bool keep_summary(Session *session, int64_t id, Session *source, int64_t source_id, Error *error);

/* Turns a stored layer into a summary. */
bool summarize_layer(Session *session, int64_t id, Error *error);

/* If the layer is a summary, fails and says that `what` needs events, and where those were. */
bool check_has_events(Session *session, int64_t id, const char *what, Error *error);

/* Fills in `remark` if the SQL selects from something in which its summaries have no rows. */
bool remark_on_summaries(Session *session, Text sql, Buffer *remark, Error *error);

#endif
