/* Patterns, as SQL's GLOB has them. */
#ifndef TSDB_BASE_GLOB_H
#define TSDB_BASE_GLOB_H

#include "base/text.h"

/* A name that equals the pattern matches too, whatever brackets it has. */
bool glob_matches(const char *pattern, Text text);

#endif
