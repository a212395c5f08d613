/* Commands run in turn under a profiler, with each execution stored as a repeat of its command's run. */
#ifndef TSDB_RECORD_RECORDING_H
#define TSDB_RECORD_RECORDING_H

#include "ingest/request.h"
#include "record/profilers.h"

typedef struct {
    ImportRequest import; /* Its db, tags and ways of reading. */
    Words commands;
    Words given_runs; /* For the first commands. */
    Words prepares;   /* None, one for all, or one for each. */
    const char *keep;
    bool appends, replaces; /* What becomes of a given run that exists. With neither, it is refused. */
    Profiler profiler;

    Words runs;             /* One for each command. */
    int64_t rounds, stored; /* Finished so far, and the repeats that they and an unfinished one gave. */
} Recording;

/* Names the runs, and tries the session and the profiler. Finish the recording even when this fails. */
bool recording_start(Recording *recording, Error *error);

/* Runs each command so many times, and stores nothing. */
bool recording_warm_up(Recording *recording, int64_t rounds, Error *error);

/* Goes on until each command has so many repeats. The session is closed between repeats. */
bool record_until(Recording *recording, int64_t rounds, Error *error);
void recording_finish(Recording *recording);

#endif
