/* A layer as Chrome Trace Event JSON, for Perfetto's UI. */
#ifndef TSDB_OUTPUT_CHROME_TRACE_H
#define TSDB_OUTPUT_CHROME_TRACE_H

#include "output/sink.h"
#include "session/session.h"

/* Events that reach into [from_ns, to_ns) are written whole. Either end may be NO_NUMBER. */
typedef struct {
    int64_t from_ns, to_ns;
} Window;

bool print_chrome_trace(Sink *sink, Session *session, int64_t layer_id, Window window, Error *error);

#endif
