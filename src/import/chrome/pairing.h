/* Pairs begins with ends. Events come in no order, so this waits until all have been read. */
#ifndef TSDB_IMPORT_CHROME_PAIRING_H
#define TSDB_IMPORT_CHROME_PAIRING_H

#include "layer/layer.h"

/* A begin or an end. */
typedef struct {
    int64_t time_ns, offset;
    Index group; /* Marks pair within a group: a thread, or an async category and id. */
    Index label;
    Arguments arguments;
    Index thread; /* Opaque here, like `details`. */
    Index details;
    bool is_begin, is_async;
    bool has_named_end; /* Set while pairing: a later end of this begin's name is left for it. */
} Mark;

typedef VECTOR(Mark) Marks;

/* Called once for each begin, by group and then by time, with its end, or NULL if it has none. */
typedef void (*PairHandler)(void *context, const Mark *begin, const Mark *end);

/* Reorders `marks`. Counts ends with no begin, and those written before it, in the layer's notes. */
void pair_marks(Layer *layer, Marks *marks, PairHandler handle, void *context);

#endif
