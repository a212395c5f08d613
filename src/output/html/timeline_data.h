/* A timeline as a page's data. */
#ifndef TSDB_OUTPUT_HTML_TIMELINE_DATA_H
#define TSDB_OUTPUT_HTML_TIMELINE_DATA_H

#include "analysis/pictures/timeline.h"
#include "output/html/data.h"

/* The member timeline, if there are lanes. Its times count from the layer's start, as those of `tsdb export` do. */
void data_add_timeline(PageData *data, const Timeline *timeline);

#endif
