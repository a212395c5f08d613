/* What `tsdb stalls` prints. Both take a session that they may change, and drop its stalls below the minimum. */
#ifndef TSDB_OUTPUT_STALL_TEXT_H
#define TSDB_OUTPUT_STALL_TEXT_H

#include "output/sink.h"
#include "session/session.h"

typedef struct {
    bool bottom_up, full_function_names;
    size_t width; /* 0 for no limit. */
    int64_t minimum_ms;
    double branch_threshold;
} StallOptions;

bool print_stall_graph(Sink *sink, Session *session, int64_t layer_id, const StallOptions *options, Error *error);
bool print_stall_trace(Sink *sink, Session *session, int64_t layer_id, const StallOptions *options, Error *error);

#endif
