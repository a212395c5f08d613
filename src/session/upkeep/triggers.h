/* Users' triggers on views, which SQLite drops along with the view. Everything here runs inside a transaction. */
#ifndef TSDB_SESSION_UPKEEP_TRIGGERS_H
#define TSDB_SESSION_UPKEEP_TRIGGERS_H

#include "base/table.h"
#include "session/session.h"

/* Fills the empty table with the view, name and SQL of each trigger on `view`, or for NULL on any view. */
bool triggers_save(Session *session, const char *view, Table *triggers, Error *error);

/* Makes again those that are gone. One whose view is gone too is given in session->news. */
bool triggers_restore(Session *session, const Table *triggers, Error *error);

/* Puts them on the tables that stand in for their views, so that they follow a renaming. */
bool triggers_put_on_tables(Session *session, const Table *triggers, Error *error);

/* Replaces the saved triggers with those on such a table, made fit for a view of its name. */
bool triggers_take_from_table(Session *session, const char *table, Table *triggers, Error *error);

#endif
