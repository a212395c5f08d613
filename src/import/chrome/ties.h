/* Ties launches to their calls and ops by flows and arguments, where they have no ids of PyTorch's kind. */
#ifndef TSDB_IMPORT_CHROME_TIES_H
#define TSDB_IMPORT_CHROME_TIES_H

#include "derive/selection.h"

/* Any may be NULL. Flows go by the start of their category. */
typedef struct {
    const char *call_argument; /* A launch and its call have the same. */
    const char *op_argument;   /* It names a launch's op. */
    const char *op_category;   /* Spans of it are ops, named by the same argument. */
    const char *call_flow, *op_flow;
    int64_t flow_rounding_ns; /* How much earlier than a launch's start its flow's time can be. */
} Ties;

void tie_launches(Layer *layer, const Indexes *launches, const Ties *ties);

#endif
