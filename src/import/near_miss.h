/* Files that people bring instead of a capture, and how to get a capture from them. */
#ifndef TSDB_IMPORT_NEAR_MISS_H
#define TSDB_IMPORT_NEAR_MISS_H

#include "base/input.h"

typedef struct {
    const char *advice; /* NULL if the file looks like nothing in particular. */
    bool is_certain;    /* Otherwise give the advice only if no reader finds anything. */
    bool is_binary;
} NearMiss;

NearMiss guess_near_miss(const char *path, Input *input);

#define TRACE_BUNDLE_ADVICE                                                                                                     \
    "this is an Instruments .trace bundle; export a table from it with `xctrace export --input app.trace --toc > toc.xml` and " \
    "`xctrace export --input app.trace --xpath '/trace-toc/run[@number=\"1\"]/data/table[@schema=\"time-profile\"]' > table.xml`"

#endif
