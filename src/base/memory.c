#include "base/memory.h"

#include "base/process.h"

bool (*allocation_should_fail)(void);

static void *checked(void *block) {
    if (!block || (allocation_should_fail && allocation_should_fail()))
        fatal("out of memory");
    return block;
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *reallocate(void *block, size_t size) {
    return checked(realloc(block, size ? size : 1));
}

char *copy_text(Text text) {
    char *copy = allocate(text.length + 1, 1);
    if (text.length)
        memcpy(copy, text.bytes, text.length);
    return copy;
}

void *vector_grow(void *items, Index *capacity, size_t item_size) {
    if (*capacity > NO_INDEX / 2)
        fatal("more than 2,147,483,648 records of one kind");
    *capacity = *capacity ? *capacity * 2 : 8;
    return reallocate(items, *capacity * item_size);
}

Index *allocate_indexes(size_t count) {
    return memset(reallocate(NULL, count * sizeof(Index)), 0xff, count * sizeof(Index));
}

void free_all(void *const *blocks, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(blocks[i]);
}
