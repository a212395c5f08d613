/* Writes pprof's profile.proto, gzipped. */
#ifndef TSDB_OUTPUT_PPROF_H
#define TSDB_OUTPUT_PPROF_H

#include "analysis/pictures/call_tree.h"
#include "output/sink.h"

/* A layer's stacks, in every metric or only in `metric`. */
bool print_stacks_as_pprof(Sink *sink, Session *session, int64_t layer_id, const char *metric, Error *error);

/* A tree of nanoseconds. */
void print_tree_as_pprof(Sink *sink, const CallTree *tree, const char *metric);

#endif
