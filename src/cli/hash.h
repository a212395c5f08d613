/* What tsdb-dask asks, as `tsdb __hash FILE`, to know a capture without importing it. */
#ifndef TSDB_CLI_HASH_H
#define TSDB_CLI_HASH_H

#include "base/error.h"

/* Prints the file's hash as layers.content_hash has it. Damaged compression gives that of the sound part, as
 * --salvage does. */
bool print_content_hash(const char *path, Error *error);

#endif
