/* Deriving a stored layer's totals again from its own records, to compare them with the stored ones or replace those.
 */
#ifndef TSDB_SESSION_UPKEEP_REDERIVE_H
#define TSDB_SESSION_UPKEEP_REDERIVE_H

#include "session/session.h"

/* Adds the name of each table that differs to `tables`, with commas between. The layer must not be a summary. */
bool compare_derived(Session *session, int64_t layer_id, Buffer *tables, Error *error);

/* Inside a transaction: the same, and replaces what differs. A table that keeps its number of rows keeps its ids. */
bool replace_derived(Session *session, int64_t layer_id, Buffer *tables, Error *error);

/* Inside a transaction: does that for the layers that older rules derived. */
bool derive_older_layers(Session *session, Error *error);

#endif
