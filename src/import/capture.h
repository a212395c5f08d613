/* From a path to a derived layer, in memory. Several captures may be read at once, on different threads. */
#ifndef TSDB_IMPORT_CAPTURE_H
#define TSDB_IMPORT_CAPTURE_H

#include "import/format.h"

/* "-" is standard input. Returns NULL on failure, with a message that does not yet name the file. */
Layer *read_capture(const char *path, const ReadOptions *options, Error *error);

/* The same with another list of formats, which ends with NULL. */
Layer *read_capture_as(const Format *const *candidates, const char *path, const ReadOptions *options, Error *error);

#endif
