/* What the runs of a recording are called. */
#ifndef TSDB_RECORD_RUN_NAMES_H
#define TSDB_RECORD_RUN_NAMES_H

#include "ingest/request.h"

/* Adds a name for commands->items[which] that tells it from the others. It comes from the paths of programs and files
 * alone, since any other argument may be a secret. */
void add_default_run_name(Buffer *out, const Words *commands, Index which);

#endif
