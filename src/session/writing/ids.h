/* Choosing the ids of new rows. An id is never used twice, even after its row was deleted by hand:
 * what still refers to it would otherwise become part of another layer. */
#ifndef TSDB_SESSION_WRITING_IDS_H
#define TSDB_SESSION_WRITING_IDS_H

#include "session/session.h"
#include "session/sql/model.h"

/* Inside a transaction: sets aside `count` ids in a row in the table, and gives the first. */
bool ids_reserve(Session *session, const char *table, int64_t count, int64_t *first, Error *error);

/* Inside a transaction: sets aside every id that any row has or refers to. It reads the whole session. */
bool ids_reserve_all_in_use(Session *session, const Model *model, Error *error);

#endif
