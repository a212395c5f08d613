/* What a change would save, by replaying a stored layer. */
#ifndef TSDB_ANALYSIS_WHATIF_H
#define TSDB_ANALYSIS_WHATIF_H

#include "base/table.h"
#include "derive/changes.h"
#include "session/session.h"

typedef VECTOR(Change) Changes;

/* Adds one that was typed as WHAT=FACTOR. */
bool parse_change(const char *word, Changes *changes, Error *error);
void changes_free(Changes *changes);

/* Fills the empty table with the one row of schema/replaying/whatif.sql. */
bool predict(Session *session, int64_t layer_id, const Changes *changes, Table *row, Error *error);

#endif
