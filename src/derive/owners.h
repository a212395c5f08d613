/* Whose cost a stack is: library code is charged to the program's function that called it. */
#ifndef TSDB_DERIVE_OWNERS_H
#define TSDB_DERIVE_OWNERS_H

#include "derive/library.h"
#include "layer/walker.h"

typedef struct {
    VECTOR(Index)
    functions;      /* The program's own from the root, the owner last. With none of them, a library's; or none. */
    Index through;  /* The library function that the owner called, or NO_INDEX. */
    bool is_broken; /* The owner is a library's, since the stack ends before the program's code. */
} Ownership;

/* For each of the walker's sites. The caller frees them. */
CodeKind *classify_sites(const Walker *walker);

/* Of the stack that the walker has in hand. Zero-initialise `ownership`, and use it again. */
void find_owner(const Walker *walker, const CodeKind *kinds, Ownership *ownership);

#endif
