/* Runs another program, without a shell, feeding it and listening to it at once so that neither side can block. */
#ifndef TSDB_BASE_SUBPROCESS_H
#define TSDB_BASE_SUBPROCESS_H

#include "base/error.h"

typedef struct {
    const char *const *arguments; /* The first is looked up on the PATH. */
    const char *cleared_variable; /* Left out of its environment. */
    Text input;
    int64_t patience_seconds; /* It is killed after this long without a sign of life. */

    Buffer output; /* The caller frees it. */
    bool was_missing;
} Subprocess;

/* Fails unless the program exits with status 0. The message quotes what it wrote to standard error. */
bool subprocess_run(Subprocess *run, Error *error);

#endif
