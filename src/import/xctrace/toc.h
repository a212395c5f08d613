/* The table of contents of an Instruments recording. Its environment, arguments and process list are never kept. */
#ifndef TSDB_IMPORT_XCTRACE_TOC_H
#define TSDB_IMPORT_XCTRACE_TOC_H

#include "base/input.h"
#include "base/memory.h"

typedef struct {
    int64_t number, target_pid; /* No pid if all processes were recorded. */
    char *target_name;
    double seconds; /* NAN if unknown. */
    VECTOR(char *) tables;
} TocRun;

typedef struct Toc {
    VECTOR(TocRun) runs;
    uint64_t hash;
} Toc;

/* Returns NULL on failure, with a message that names the file. */
Toc *toc_read(const char *path, Error *error);
void toc_free(Toc *toc);

/* False too for a file that cannot be read. */
bool is_toc_file(const char *path);

/* The run at a position in an xpath, or NULL. */
const TocRun *toc_run(const Toc *toc, int64_t number);

#endif
