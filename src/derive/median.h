/* Medians in linear time. */
#ifndef TSDB_DERIVE_MEDIAN_H
#define TSDB_DERIVE_MEDIAN_H

#include <stdint.h>

/* The two middle values, which are one and the same for an odd count. */
typedef struct {
    int64_t lower, upper;
} Middle;

/* The value that would be at place `nth`, from 0, if they were sorted. Reorders them. */
int64_t select_nth(int64_t *values, int64_t count, int64_t nth);

/* Reorders the values. There must be some, and none may be negative. */
Middle find_middle(int64_t *values, int64_t count);

/* The mean of their middle half, likewise. Unlike the median, it does not jump when they are of two lengths. */
int64_t find_trimmed_mean(int64_t *values, int64_t count);

#endif
