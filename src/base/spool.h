/* Bytes that are put by to be read once more, in the order given. They are kept compressed, in memory. */
#ifndef TSDB_BASE_SPOOL_H
#define TSDB_BASE_SPOOL_H

#include "base/buffer.h"
#include "base/memory.h"

/* Zero-initialise it. */
typedef struct {
    VECTOR(Buffer) blocks;
    Index next;
} Spool;

void spool_add(Spool *spool, Text bytes);

/* Moves the earliest bytes that are left to the end of `out`. False if there are none. */
bool spool_take(Spool *spool, Buffer *out);
void spool_free(Spool *spool);

#endif
