/* Gives some names others. */
#ifndef TSDB_BASE_RENAMING_H
#define TSDB_BASE_RENAMING_H

#include "base/interner.h"

/* Zero-initialise it. */
typedef struct {
    Interner old_names, new_names;
    VECTOR(Index) new_of_old;
} Renaming;

/* The first that is given for a name counts. */
void renaming_add(Renaming *renaming, Text old_name, Text new_name);

/* The name itself, if it has no other. */
Text renamed(const Renaming *renaming, Text name);
void renaming_free(Renaming *renaming);

#endif
