/* Joins the reports of one stall. A stall is reported again while it goes on, each time with the total so far. */
#ifndef TSDB_IMPORT_STALLS_JOINING_H
#define TSDB_IMPORT_STALLS_JOINING_H

#include "import/stalls/prefix.h"
#include "layer/layer.h"

/* Where and when the report of the same index was made. */
typedef struct {
    Moment at;
    Index track;
    StringId file, scheduling_group;
} Origin;

/* Makes the layer's stalls out of its reports, and gives each report its stall and weight. */
void join_reports(Layer *layer, const Origin *origins, bool newest_first);

#endif
