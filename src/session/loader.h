/* Reads a stored layer's spans back into memory, so that analyses can be derived from them again. */
#ifndef TSDB_SESSION_LOADER_H
#define TSDB_SESSION_LOADER_H

#include "layer/layer.h"
#include "session/session.h"

/* The id of each record that was loaded, rising. Rows that were deleted by hand leave gaps. */
typedef VECTOR(int64_t) Ids;

typedef struct {
    Ids tracks, argument_sets, intervals, launches;
} StoredIds;

/* Fills the empty `layer` as it was after attribution: its tracks, arguments, intervals, launches and stages. */
bool load_spans(Session *session, int64_t layer_id, Layer *layer, StoredIds *ids, Error *error);
void stored_ids_free(StoredIds *ids);

#endif
