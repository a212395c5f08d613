/* Stable sorting with a context, which qsort lacks. Input that is nearly in order takes nearly linear time. */
#ifndef TSDB_BASE_SORT_H
#define TSDB_BASE_SORT_H

#include "base/memory.h"

typedef int (*Ordering)(const void *a, const void *b, const void *context);

int doubles_ascending(const void *a, const void *b, const void *unused);
int integers_ascending(const void *a, const void *b, const void *unused); /* Of 64 bits. */

/* The indexes of `items` in sorted order. The caller frees them. */
Index *sorted_order(const void *items, Index count, size_t size, Ordering compare, const void *context);

/* Sorts indexes into `items` that are in some other order already, which equal items keep. */
void sort_indexes(Index *order, const void *items, Index count, size_t size, Ordering compare, const void *context);

/* Rearranges `items` so that item i is the one that was at order[i], and frees `order`. */
void apply_order(void *items, Index count, size_t size, Index *order);

#define SORTED_ORDER(vector, compare, context)                                                                         \
    sorted_order((vector).items, (vector).count, sizeof *(vector).items, compare, context)

#define SORT(vector, compare, context)                                                                                 \
    apply_order((vector).items, (vector).count, sizeof *(vector).items, SORTED_ORDER(vector, compare, context))

/* In sorted `items`, how many do not come after `key`. */
Index count_up_to(const void *items, Index count, size_t size, const void *key, Ordering compare, const void *context);

#define COUNT_UP_TO(vector, key, compare, context)                                                                     \
    count_up_to((vector).items, (vector).count, sizeof *(vector).items, key, compare, context)

#endif
