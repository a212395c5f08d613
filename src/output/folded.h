/* Folded stacks, as flamegraph.pl, inferno and speedscope read them. */
#ifndef TSDB_OUTPUT_FOLDED_H
#define TSDB_OUTPUT_FOLDED_H

#include "analysis/pictures/call_tree.h"
#include "output/sink.h"

/* One line for each node with weight of its own on the base side. */
void print_folded(Sink *sink, const CallTree *tree);

#endif
