/* Pairs the Begin and End rows of signposts. One key may be open several times; the latest ends first. */
#ifndef TSDB_IMPORT_XCTRACE_SIGNPOSTS_H
#define TSDB_IMPORT_XCTRACE_SIGNPOSTS_H

#include "layer/layer.h"

typedef struct {
    Span span;
    Index outer; /* The one that was open under the same key. */
} OpenSignpost;

/* Zero-initialise it. */
typedef struct {
    Interner keys;
    VECTOR(Index) innermost; /* By key. */
    VECTOR(OpenSignpost) begun;
    int64_t open_count;
} Signposts;

void signposts_begin(Signposts *signposts, Text key, Span span);

/* The span that began under this key, with no duration yet; or NULL. */
const Span *signposts_end(Signposts *signposts, Text key);
void signposts_free(Signposts *signposts);

#endif
