/* The steps of narrowing. First the filter is matched against tracks, times and names; then records are chosen. */
#ifndef TSDB_NARROW_SELECTION_H
#define TSDB_NARROW_SELECTION_H

#include "base/glob.h"
#include "narrow/narrow.h"

typedef struct {
    int64_t from, to; /* `to` is outside. */
} Window;

/* What the names say of a label, a stack or a moment. */
enum { FOCUSED = 1, IGNORED = 2 };

/* Time that a thread spent under a matching span. */
typedef struct {
    StringId pid, tid;
    int64_t start_ns, reach_ns; /* The latest end of this one and the thread's earlier ones. */
} Stretch;

typedef VECTOR(Stretch) Stretches;

typedef struct {
    Layer *layer;
    const Filter *filter;
    Narrowed *result;
    bool *has_track;
    Window window, *windows; /* The second by track, since each process has its own steps. */
    bool counts_ticks;       /* The window does, since the layer's clock has no known frequency. */
    uint8_t *string_marks, *interval_marks, *stack_marks;
    Stretches focused, ignored;
} Selection;

/* Each of these fails with result->miss if its part of the filter matches nothing. */
bool select_tracks(Selection *selection);
bool select_times(Selection *selection);
bool select_names(Selection *selection);

/* Fails with "no WHAT WANTED", and the nearest of `names`, which it frees. */
bool fail_unmatched(Selection *selection, const char *what, const char *wanted, Interner *names);

/* The marks of the spans that were open on the track's thread. */
unsigned marks_at(const Selection *selection, Index track, int64_t time_ns);

static inline bool marks_pass(const Selection *selection, unsigned marks) {
    return !(marks & IGNORED) && (!selection->filter->focus || (marks & FOCUSED));
}

/* What has no time lies only in a window with no bounds. */
static inline bool window_holds(Window window, int64_t time) {
    return time == NO_NUMBER ? window.from == INT64_MIN && window.to == INT64_MAX
                             : time >= window.from && time < window.to;
}

static inline bool window_meets(Window window, int64_t start, int64_t length) {
    return window_holds(window, start) ||
           (start != NO_NUMBER && start < window.from && start + length > window.from && window.from < window.to);
}

static inline void window_clip(Window window, int64_t *start, int64_t *length) {
    int64_t end = smaller(*start + *length, window.to);
    *start = larger(*start, window.from);
    *length = end - *start;
}

/* These drop the records that were not selected. */
void keep_spans_and_points(Selection *selection);
void keep_stacks_and_logs(Selection *selection);

#endif
