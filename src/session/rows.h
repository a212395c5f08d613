/* How each kind of record becomes a row of its table. */
#ifndef TSDB_SESSION_ROWS_H
#define TSDB_SESSION_ROWS_H

#include "layer/layer.h"
#include "session/session.h"

/* Inside a transaction: inserts all of the layer's records. */
bool insert_rows(Session *session, const Layer *layer, int64_t layer_id, Error *error);

#endif
