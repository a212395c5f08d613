/* Writes pprof's profile.proto, gzipped. */
#ifndef TSDB_OUTPUT_PPROF_H
#define TSDB_OUTPUT_PPROF_H

#include "analysis/pictures/call_tree.h"
#include "analysis/stacks/stored_stacks.h"
#include "output/sink.h"

/* Pooled stacks, in every metric or only in `metric`. */
void print_stacks_as_pprof(Sink *sink, const StoredStacks *pool, const char *metric);

/* A tree of nanoseconds. */
void print_tree_as_pprof(Sink *sink, const CallTree *tree, const char *metric);

#endif
