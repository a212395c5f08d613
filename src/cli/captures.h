/* The captures that the operands of an import stand for, in the order in which they are stored. */
#ifndef TSDB_CLI_CAPTURES_H
#define TSDB_CLI_CAPTURES_H

#include "cli/command.h"
#include "import/folder.h"
#include "import/format.h"

typedef struct {
    CaptureFile file;
    const char *folder; /* The operand that it was found under; NULL if it was named by itself. */
    ReadOptions options;
    char *run; /* From --run or --run-by-folder, or NULL. */
} Capture;

typedef struct {
    VECTOR(Capture) list;
    VECTOR(Toc *) tocs;
} Captures;

/* Call it before the session is open. A folder that cannot be used is reported, and fails the call's status.
 * Free the captures even when this fails. */
bool find_captures(Call *call, Captures *captures, Error *error);
void captures_free(Captures *captures);

/* Says what is wrong, naming the file unless `path` is NULL, and fails the call's status. */
void report_failure(Call *call, const char *path, Error *error);

#endif
