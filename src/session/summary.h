/* Summaries: layers with all their totals, and no single events. */
#ifndef TSDB_SESSION_SUMMARY_H
#define TSDB_SESSION_SUMMARY_H

#include "session/session.h"

/* Whether a summary has no rows in this table. */
bool is_event_table(const char *name);

/* Marks the layer `id` as a summary of the layer `source_id` in `source`, which may be the same layer, and keeps the
 * rows of the views that read its events. */
bool keep_summary(Session *session, int64_t id, Session *source, int64_t source_id, Error *error);

/* Turns a stored layer into a summary. */
bool summarize_layer(Session *session, int64_t id, Error *error);

/* If the layer is a summary, fails and says that `what` needs events, and names the capture that has them. */
bool check_has_events(Session *session, int64_t id, const char *what, Error *error);

/* Fills in `remark` if the SQL reads a table or view in which the session's summaries have no rows. Runs none of it. */
bool remark_on_summaries(Session *session, const char *sql, Buffer *remark, Error *error);

#endif
