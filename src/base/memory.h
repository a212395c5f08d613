/* Allocation that never returns NULL, and growable arrays.
 * Running out of memory ends the process through fatal(), since yajl cannot survive a failed allocation anyway. */
#ifndef TSDB_BASE_MEMORY_H
#define TSDB_BASE_MEMORY_H

#include <stdint.h>
#include <stdlib.h>

#include "base/text.h"

/* Zeroed. Release with free(). */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *block, size_t size);
__attribute__((returns_nonnull)) char *copy_text(Text text);

/* Frees each of its arguments. */
#define FREE_ALL(...) free_all((void *[]){__VA_ARGS__}, COUNT_OF(((void *[]){__VA_ARGS__})))
void free_all(void *const *blocks, size_t count);

/* When set, asked before each allocation whether it should fail. For fault tests. */
extern bool (*allocation_should_fail)(void);

/* Records refer to each other by 32-bit index, which halves their size. */
typedef uint32_t Index;
#define NO_INDEX UINT32_MAX

/* Zero-initialise, and free(vector.items). A push may move the items. */
#define VECTOR(Type)                                                                                                   \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        Index count, capacity;                                                                                         \
    }

#define PUSH(vector, ...)                                                                                              \
    do {                                                                                                               \
        if (!(vector).items || (vector).count == (vector).capacity)                                                    \
            (vector).items = vector_grow((vector).items, &(vector).capacity, sizeof(__typeof__(*(vector).items)));     \
        (vector).items[(vector).count] = __VA_ARGS__;                                                                  \
        (vector).count++;                                                                                              \
    } while (0)

#define LAST(vector) ((vector).items[(vector).count - 1])

__attribute__((returns_nonnull)) void *vector_grow(void *items, Index *capacity, size_t item_size);

/* An array of `count` times NO_INDEX. */
Index *allocate_indexes(size_t count);

#endif
