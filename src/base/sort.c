#include "base/sort.h"

#include "base/number.h"

int integers_ascending(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

int doubles_ascending(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(*(const double *)a, *(const double *)b);
}

typedef struct {
    const char *items;
    size_t size;
    Ordering compare;
    const void *context;
    Index *spare;
} Sorter;

static bool in_order(const Sorter *sorter, Index a, Index b) {
    return sorter->compare(sorter->items + a * sorter->size, sorter->items + b * sorter->size, sorter->context) <= 0;
}

/* Merges from the back, and so stops early when the right part is only a little out of place. */
static void merge(const Sorter *sorter, Index *order, size_t left, size_t right) {
    if (in_order(sorter, order[left - 1], order[left]))
        return;
    memcpy(sorter->spare, order + left, right * sizeof *order);
    while (right) {
        size_t last = left + right - 1;
        if (left && !in_order(sorter, order[left - 1], sorter->spare[right - 1]))
            order[last] = order[--left];
        else
            order[last] = sorter->spare[--right];
    }
}

void sort_indexes(Index *order, const void *items, Index count, size_t size, Ordering compare, const void *context) {
    Sorter sorter = {items, size, compare, context, allocate(count / 2 + 1, sizeof(Index))};
    for (size_t width = 1; width < count; width *= 2)
        for (size_t start = 0; start + width < count; start += 2 * width) {
            size_t rest = count - start - width;
            merge(&sorter, order + start, width, rest < width ? rest : width);
        }
    free(sorter.spare);
}

Index *sorted_order(const void *items, Index count, size_t size, Ordering compare, const void *context) {
    Index *order = allocate(count, sizeof *order);
    for (Index i = 0; i < count; i++)
        order[i] = i;
    sort_indexes(order, items, count, size, compare, context);
    return order;
}

void apply_order(void *items, Index count, size_t size, Index *order) {
    char *bytes = items, *held = allocate(1, size);
    for (Index start = 0; start < count; start++) {
        if (order[start] == start)
            continue;
        memcpy(held, bytes + start * size, size);
        for (Index at = start, from; order[at] != at; at = from) {
            from = order[at];
            memcpy(bytes + at * size, from == start ? held : bytes + from * size, size);
            order[at] = at;
        }
    }
    free(held);
    free(order);
}

Index count_up_to(const void *items, Index count, size_t size, const void *key, Ordering compare, const void *context) {
    Index low = 0;
    while (low < count) {
        Index middle = low + (count - low) / 2;
        if (compare((const char *)items + middle * size, key, context) <= 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
