/* The part of a layer that a command is asked about. docs/narrowing.md has the rules. */
#ifndef TSDB_NARROW_FILTER_H
#define TSDB_NARROW_FILTER_H

#include "base/buffer.h"
#include "base/number.h"

/* What was not given is NULL or NO_NUMBER. */
typedef struct {
    const char *process, *thread, *from, *to, *focus, *ignore;
    int64_t pid, tid, step;
    bool keeps_whole_spans; /* For a timeline: what reaches into the window stays, uncut. */
} Filter;

static inline bool filters_processes(const Filter *filter) {
    return filter->process || filter->pid != NO_NUMBER;
}

static inline bool filters_threads(const Filter *filter) {
    return filter->thread || filter->tid != NO_NUMBER;
}

static inline bool filters_time(const Filter *filter) {
    return filter->from || filter->to || filter->step != NO_NUMBER;
}

static inline bool filters_names(const Filter *filter) {
    return filter->focus || filter->ignore;
}

static inline bool filters_anything(const Filter *filter) {
    return filters_processes(filter) || filters_threads(filter) || filters_time(filter) || filters_names(filter);
}

/* Adds the flags as they would be typed, each after a space. */
void add_filter_flags(Buffer *out, const Filter *filter);

#endif
