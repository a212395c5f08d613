/* The one writer through which every format's layer is stored. */
#ifndef TSDB_SESSION_WRITING_WRITER_H
#define TSDB_SESSION_WRITING_WRITER_H

#include "layer/layer.h"
#include "session/placing/placement.h"

/* Inside a transaction: stores a derived layer, unless the session already has it. Fills in `placed` on success. */
bool session_store_layer(Session *session, Layer *layer, const Placement *placement, Placed *placed, Error *error);

/* Inside a transaction: stores it in place of the layer `id`, whose name, run, repeat and tags stay. */
bool session_store_over(Session *session, int64_t id, Layer *layer, const Placement *placement, Error *error);

/* Inside a transaction: stores all of a layer but its row of `layers`, which is there already. */
bool session_write_rows(Session *session, Layer *layer, int64_t layer_id, bool is_summary, Error *error);

/* Opens a session in memory that holds only this layer. Close the session even when this fails. */
bool session_of_layer(Session *session, Layer *layer, int64_t *layer_id, Error *error);

#endif
