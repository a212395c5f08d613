/* Reads a stall layer back into memory, so that `tsdb stalls` treats it exactly like a log. */
#ifndef TSDB_SESSION_STALL_LOADER_H
#define TSDB_SESSION_STALL_LOADER_H

#include "layer/layer.h"
#include "session/session.h"

/* Fills the empty `layer`, without the stacks' openings and, unless `with_symbols`, without symbols. */
bool load_stalls(Session *session, int64_t layer_id, bool with_symbols, Layer *layer, Interner *build_ids,
                 Error *error);

#endif
