/* The producers that do not mark GPU work, calls and ops by category and id, as PyTorch does. */
#ifndef TSDB_IMPORT_CHROME_PRODUCERS_H
#define TSDB_IMPORT_CHROME_PRODUCERS_H

#include "layer/layer.h"

/* Of the ops that stand for a launch's op where the trace only names it. They are made anew on every import. */
#define NAMED_OP_CATEGORY "named_op"

/* Once the tracks have their names: finds such launches, and ties them to their calls and ops. */
void apply_producers(Layer *layer);

#endif
