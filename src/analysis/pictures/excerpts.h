/* Which of a timeline's events to show singly, when there are too many for a page. */
#ifndef TSDB_ANALYSIS_PICTURES_EXCERPTS_H
#define TSDB_ANALYSIS_PICTURES_EXCERPTS_H

#include "analysis/pictures/timeline.h"

/* The events that reach into a stretch of time, and are no shorter than `shortest` or touch its moment. */
typedef struct {
    int64_t from, to, shortest;
    int64_t moment_from, moment_to; /* NO_NUMBER if it is around none. */
} Excerpt;

typedef VECTOR(Excerpt) Excerpts;

/* For about `most` events. The first excerpt is all of them if they fit, and else starts at the slowest step; the
 * others lie around the moments. The caller frees them. */
Excerpts choose_excerpts(const Timeline *timeline, Index most);

bool is_in_excerpts(const Excerpts *excerpts, const LaneEvent *event);

#endif
