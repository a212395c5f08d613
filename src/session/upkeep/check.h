/* Verifying a session: the file, its references, its views, and that its totals agree. */
#ifndef TSDB_SESSION_UPKEEP_CHECK_H
#define TSDB_SESSION_UPKEEP_CHECK_H

#include "base/table.h"
#include "session/session.h"
#include "session/sql/model.h"

/* Fills the empty `problems` with a row (layer, problem) for each. Fails only if it could not look. */
bool session_check(Session *session, Table *problems, Error *error);

#define RECORD_RULES "schema/checks/records.sql"

/* Adds two cells to `problems` for each rule of that file which the layer breaks. */
bool check_rules(Session *session, const char *path, int64_t layer_id, Text layer, Table *problems, Error *error);

/* Adds the SQL condition for a row whose reference leads nowhere, or into another layer. */
void add_orphan_condition(Buffer *sql, const Model *model, const ModelTable *table, const ModelColumn *column);

#endif
