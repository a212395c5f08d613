/* The captures that the operands of an import stand for, in the order in which they are stored. */
#ifndef TSDB_INGEST_CAPTURES_H
#define TSDB_INGEST_CAPTURES_H

#include "import/folder.h"
#include "import/format.h"
#include "ingest/request.h"

typedef struct {
    CaptureFile file;
    const char *folder; /* The operand that it was found under; NULL if it was named by itself. */
    ReadOptions options;
    char *run;        /* From --run or --run-by-folder, or NULL. */
    Text successor;   /* As history_place takes it. */
    const char *name; /* The layer's default name, if not the file's. */
    Text measured;    /* A JSON object: what `tsdb record` measured of the execution. */
    bool run_is_link; /* The run is named after a link to its folder. */
} Capture;

typedef struct {
    VECTOR(Capture) list;
    VECTOR(Toc *) tocs;
} Captures;

/* ImportRequest it before the session is open. A folder that cannot be used is reported, and sets has_failures.
 * Free the captures even when this fails. */
bool find_captures(ImportRequest *request, Captures *captures, Error *error);
void captures_free(Captures *captures);

/* Says what is wrong, naming the file unless `path` is NULL, and sets has_failures. */
void report_failure(ImportRequest *request, const char *path, Error *error);

#endif
