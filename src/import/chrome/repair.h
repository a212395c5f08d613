/* Rewrites the invalid JSON that profilers write, where its meaning is plain. Only text that yajl refused comes here.
 */
#ifndef TSDB_IMPORT_CHROME_REPAIR_H
#define TSDB_IMPORT_CHROME_REPAIR_H

#include "layer/notes.h"

typedef enum {
    REPAIR_WHOLE,      /* One element was read to its end. */
    REPAIR_NEEDS_MORE, /* The text ends inside it. */
    REPAIR_HOPELESS,   /* It is damaged in a way that has no plain meaning. */
    REPAIR_TOO_DEEP,
    REPAIR_TOO_LONG,
} RepairStatus;

typedef struct {
    RepairStatus status;
    size_t length; /* Of the element, or up to the trouble. */
    int64_t backslashes, control_bytes, non_finite;
} Repair;

/* Adds the first array element or object member of `text` to `out`, repaired, with any comma before it. */
Repair repair_element(Text text, Buffer *out);

#endif
