/* Which format a capture has. Nothing here uses the input up: the reader gets it from its first byte. */
#ifndef TSDB_IMPORT_RECOGNIZE_H
#define TSDB_IMPORT_RECOGNIZE_H

#include "import/format.h"

/* Each takes a list that ends with NULL, and gives NULL if none of them fits. */

/* The first of those that read `medium` to be at least this sure. */
const Format *recognize(const Format *const *candidates, Medium medium, Certainty least, const Reading *reading);

/* Reads on until a line is claimed, through about `limit` bytes at most, and then goes back to the start. */
const Format *recognize_log(const Format *const *candidates, Input *input, size_t limit);

#endif
