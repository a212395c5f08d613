/* The one writer through which every format's layer is stored. */
#ifndef TSDB_SESSION_WRITER_H
#define TSDB_SESSION_WRITER_H

#include "layer/layer.h"
#include "session/catalog.h"

/* Inside a transaction: stores a derived layer, unless the session already has it. Fills in `placed` on success. */
bool session_store_layer(Session *session, const Layer *layer, const Placement *placement, Placed *placed,
                         Error *error);

#endif
