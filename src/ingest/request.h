/* What an import is asked to do. A missing number is NO_NUMBER, and a missing text NULL. */
#ifndef TSDB_INGEST_REQUEST_H
#define TSDB_INGEST_REQUEST_H

#include "import/format.h"

typedef VECTOR(const char *) Words;

typedef struct {
    const char *db;
    Words paths, tags; /* Tags are KEY=VALUE. */
    const char *name, *run, *toc;
    int64_t repeat, rank, jobs;
    bool replace, summary, recursive, run_by_folder;
    bool is_quiet; /* Says only what went wrong, and what was skipped or repaired. */
    ReadOptions reading;
    bool has_failures; /* Set when a capture fails, which does not stop the rest. */
} ImportRequest;

#define DEFAULT_IMPORT_REQUEST                                                                                         \
    ((ImportRequest){.repeat = NO_NUMBER, .rank = NO_NUMBER, .jobs = NO_NUMBER, .reading = DEFAULT_READ_OPTIONS})

#endif
