/* Importing captures into a session: reads several at a time, and stores them in the order given. */
#ifndef TSDB_INGEST_INGEST_H
#define TSDB_INGEST_INGEST_H

#include "ingest/request.h"

/* Says what became of each capture. Fails only if none could be tried; see has_failures. */
bool ingest(ImportRequest *request, Error *error);

#endif
