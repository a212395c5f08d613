/* Numbers distinct byte strings from 0, in the order first seen. Zero-initialise it.
 * It is also the one hash map: intern the key, and keep the values in a vector under the same index. */
#ifndef TSDB_BASE_INTERNER_H
#define TSDB_BASE_INTERNER_H

#include "base/buffer.h"
#include "base/memory.h"

typedef struct {
    uint32_t hash;
    Index number; /* The key's index plus one; 0 in a free slot. */
} InternerSlot;

typedef struct {
    Buffer keys;
    VECTOR(uint32_t) ends;
    InternerSlot *slots;
    size_t slot_count;
} Interner;

/* A struct or integer as a key. A struct must have no padding. */
#define KEY(value) ((Text){(const char *)&(value), sizeof(value)})

/* The key's index, which equals the count before the call if the key is new. `key` must not point into the interner. */
Index intern(Interner *interner, Text key);

/* The key's index, or NO_INDEX. */
Index interner_find(const Interner *interner, Text key);

/* Valid until the next new key. */
static inline Text interner_key(const Interner *interner, Index index) {
    uint32_t start = index ? interner->ends.items[index - 1] : 0;
    return (Text){buffer_text(&interner->keys).bytes + start, interner->ends.items[index] - start};
}

static inline Index interner_count(const Interner *interner) {
    return interner->ends.count;
}

void interner_free(Interner *interner);

#endif
