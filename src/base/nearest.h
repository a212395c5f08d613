/* Which known names are most like one that matched nothing. */
#ifndef TSDB_BASE_NEAREST_H
#define TSDB_BASE_NEAREST_H

#include "base/buffer.h"
#include "base/interner.h"

/* Adds a few of `names`, joined by commas: those that share the longest run of letters with `wanted` first. */
void add_nearest_names(Buffer *out, const Interner *names, Text wanted);

#endif
