/* A layer as Chrome Trace Event JSON, for Perfetto's UI. */
#ifndef TSDB_OUTPUT_CHROME_TRACE_H
#define TSDB_OUTPUT_CHROME_TRACE_H

#include "analysis/pictures/trace_events.h"
#include "output/sink.h"

bool print_chrome_trace(Sink *sink, Session *session, int64_t layer_id, Error *error);

#endif
