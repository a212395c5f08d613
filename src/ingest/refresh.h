/* Reading stale layers again from their sources. */
#ifndef TSDB_INGEST_REFRESH_H
#define TSDB_INGEST_REFRESH_H

#include "base/error.h"

/* Refreshes, each in a transaction of its own, the layers whose sources are still there with the same content.
 * Says what became of each, and why the rest stay as they are. The session must have today's format. */
bool refresh_stale_layers(const char *db, Error *error);

#endif
