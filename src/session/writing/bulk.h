/* Inserts many rows with one statement, which pulls them from memory through a virtual table.
 * That saves binding and restarting a statement for each row. */
#ifndef TSDB_SESSION_WRITING_BULK_H
#define TSDB_SESSION_WRITING_BULK_H

#include "layer/rows.h"
#include "session/session.h"

typedef struct {
    const char *table;
    int64_t layer_id; /* For the column of that name; NO_NUMBER to leave it out. */
    int64_t first_id; /* NO_NUMBER to follow the highest. */
    bool fills_gap;   /* Ids higher than `first_id` may be in use. */
    RowSource *source;
} Bulk;

bool bulk_insert(Session *session, const Bulk *bulk, Error *error);

#endif
