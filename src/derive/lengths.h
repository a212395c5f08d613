/* Summing up lengths of time, and the time that spans cover. */
#ifndef TSDB_DERIVE_LENGTHS_H
#define TSDB_DERIVE_LENGTHS_H

#include "layer/rows.h"

/* Lengths of time: how many, their sum and the longest. */
typedef struct {
    int64_t count, total_ns, max_ns;
    double rough_total_ns; /* For when the other has stopped at the largest integer. */
} Lengths;

static inline void count_length(Lengths *lengths, int64_t ns) {
    lengths->count++;
    add_to(&lengths->total_ns, ns);
    lengths->rough_total_ns += (double)ns;
    lengths->max_ns = larger(lengths->max_ns, ns);
}

/* Spans that are taken in order of start. Zero-initialise it. */
typedef struct {
    int64_t count, covered_ns, first_ns, reach_ns;
    bool has_times;
} Coverage;

static inline void cover_span(Coverage *coverage, int64_t start_ns, int64_t duration_ns) {
    coverage->count++;
    if (start_ns == NO_NUMBER)
        return;
    if (!coverage->has_times)
        coverage->first_ns = coverage->reach_ns = start_ns;
    coverage->has_times = true;
    add_to(&coverage->covered_ns, cover(&coverage->reach_ns, start_ns, start_ns + duration_ns));
}

static inline Cell total_cell(Lengths lengths) {
    return lengths.total_ns == INT64_MAX ? cell_real(lengths.rough_total_ns) : cell_integer(lengths.total_ns);
}

static inline void put_lengths(Row *row, const char *count_column, Lengths lengths) {
    put(row, count_column, cell_integer(lengths.count));
    put(row, "total_ns", cell_integer(lengths.total_ns));
    put(row, "max_ns", cell_integer(lengths.max_ns));
}

#endif
