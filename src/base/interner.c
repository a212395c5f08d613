#include "base/interner.h"

#define XXH_INLINE_ALL /* Keys are short, so the call would cost as much as the hash. */
#include <xxhash.h>

static uint32_t hash_of(Text key) {
    return (uint32_t)XXH3_64bits(key.bytes, key.length);
}

/* The slot that holds the key, or the free one where it belongs. */
static InternerSlot *find_slot(const Interner *interner, Text key, uint32_t hash) {
    for (size_t at = hash;; at++) {
        InternerSlot *slot = &interner->slots[at & (interner->slot_count - 1)];
        if (!slot->number)
            return slot;
        Text known = slot->hash == hash ? interner_key(interner, slot->number - 1) : NO_TEXT;
        if (known.bytes && known.length == key.length && same_bytes(known.bytes, key.bytes, key.length))
            return slot;
    }
}

static void grow(Interner *interner) {
    size_t count = interner->slot_count ? interner->slot_count * 2 : 16;
    InternerSlot *slots = allocate(count, sizeof *slots);
    for (size_t i = 0; i < interner->slot_count; i++) {
        if (!interner->slots[i].number)
            continue;
        size_t at = interner->slots[i].hash;
        while (slots[at & (count - 1)].number)
            at++;
        slots[at & (count - 1)] = interner->slots[i];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->slot_count = count;
}

Index intern(Interner *interner, Text key) {
    if (interner->ends.count >= interner->slot_count / 4 * 3)
        grow(interner);
    uint32_t hash = hash_of(key);
    InternerSlot *slot = find_slot(interner, key, hash);
    if (!slot->number) {
        buffer_add(&interner->keys, key);
        PUSH(interner->ends, (uint32_t)interner->keys.length);
        *slot = (InternerSlot){hash, interner->ends.count};
    }
    return slot->number - 1;
}

Index interner_find(const Interner *interner, Text key) {
    return interner->slot_count ? find_slot(interner, key, hash_of(key))->number - 1 : NO_INDEX;
}

void interner_free(Interner *interner) {
    buffer_free(&interner->keys);
    free(interner->ends.items);
    free(interner->slots);
    *interner = (Interner){0};
}
