/* One execution of a command under a profiler, in a temporary folder of its own. */
#ifndef TSDB_RECORD_EXECUTION_H
#define TSDB_RECORD_EXECUTION_H

#include "import/format.h"
#include "record/measurer.h"
#include "record/profilers.h"

/* Fill in the first four, and zero the rest. */
typedef struct {
    const Profiler *profiler;
    const char *command;
    const char *subject; /* What messages call the command. */
    const char *parent;  /* Where the folder is made; NULL for $TMPDIR. */

    Buffer folder, capture;
    Measured measured;
} Execution;

/* Fails, with the last output, if the command or the profiler does. Free the execution even then. */
bool execute(Execution *execution, Error *error);

/* What the profiler or the program wrote, as a layer. NULL on failure. */
Layer *read_execution(Execution *execution, ReadOptions options, Error *error);

/* Adds a JSON object of the headlines that were measured. */
void add_measurements(Buffer *out, const Execution *execution);

/* Removes the folder. */
void execution_free(Execution *execution);

#endif
