/* Telling what a crashed job left of a capture from the other files that share its folder.
 * To pass over the first would lose a rank or a repeat in silence. */
#ifndef TSDB_IMPORT_REMAINS_H
#define TSDB_IMPORT_REMAINS_H

#include "base/error.h"

/* For a file that no reader took, with ERROR_NOT_CAPTURE in `error`. If it has a capture's extension but is empty,
 * cut off, binary or packed in some other way, makes that a failure that says so, and returns true. */
bool is_remains_of_capture(const char *path, Error *error);

#endif
