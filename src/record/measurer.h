/* Stands between a profiler and the command, so that what is timed is the command alone.
 * It is tsdb under another name: a link in a folder, through which it gets the command and gives its results.
 * So it is one word, and needs no environment, which sudo would clear. */
#ifndef TSDB_RECORD_MEASURER_H
#define TSDB_RECORD_MEASURER_H

#include "base/error.h"

/* With all the processes that it waited for. */
typedef struct {
    int64_t wall_ns, cpu_ns;
    int64_t peak_bytes; /* Of the largest process. */
    int64_t status;     /* As waitpid gives it. */
} Measured;

/* On failure, errno says why. */
bool write_in_folder(const char *folder, const char *name, Text content);

/* Makes the measurer in `folder`, and adds its path to `path`. */
bool measurer_set_up(const char *folder, const char *command, Buffer *path, Error *error);

/* False if the measurer did not see the command end. */
bool measurer_collect(const char *folder, Measured *measured);

/* `program` is argv[0]. */
bool is_measurer(const char *program);
int measurer_main(const char *program);

#endif
