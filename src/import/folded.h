/* Folded stacks: `root;caller;leaf COUNT`. */
#ifndef TSDB_IMPORT_FOLDED_H
#define TSDB_IMPORT_FOLDED_H

#include "base/input.h"

/* Whether the input is folded stacks with two counts a line, which are not read. */
bool is_differential(Input *input);

#define DIFFERENTIAL_ADVICE                                                                                            \
    "these folded stacks have two counts a line, as difffolded.pl writes them; import the two files that it was given, and use `tsdb compare`"

#endif
