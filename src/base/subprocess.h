/* Runs another program, without a shell, feeding it and listening to it at once so that neither side can block. */
#ifndef TSDB_BASE_SUBPROCESS_H
#define TSDB_BASE_SUBPROCESS_H

#include "base/error.h"

#define ENDLESS_PATIENCE INT64_MAX

typedef struct {
    const char *const *arguments; /* The first is looked up on the PATH. */
    const char *const *variables; /* NAME=VALUE sets one, and NAME removes it. Ends with NULL, or is NULL. */
    Text input;
    const char *output_path;  /* If not NULL, standard output replaces this file. */
    bool keeps_only_the_end;  /* `output` is then the last of both standard output and standard error. */
    int64_t patience_seconds; /* It is killed after this long without a sign of life. */

    Buffer output; /* The caller frees it. */
    bool was_missing;
    int status; /* As waitpid gives it. */
} Subprocess;

/* Fails unless the program exits with status 0, and then ends all that it started. The message quotes what it wrote to
 * standard error. */
bool subprocess_run(Subprocess *run, Error *error);

/* Adds "failed with exit status 3" or the like. */
void add_ending(Buffer *out, int status);

#endif
