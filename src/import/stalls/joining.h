/* Joins the reports of one stall. A stall is reported again while it goes on, each time with the total so far. */
#ifndef TSDB_IMPORT_STALLS_JOINING_H
#define TSDB_IMPORT_STALLS_JOINING_H

#include "import/stalls/prefix.h"
#include "layer/layer.h"

/* A report whose frames are all known. */
typedef struct {
    StallReport record;
    Stamp stamp; /* Its texts are no longer valid. */
    Index track;
    StringId file, scheduling_group;
} WholeReport;

/* Zero-initialise it. */
typedef struct {
    Interner keys;
    VECTOR(WholeReport) last; /* From each shard. */
} Joiner;

/* Adds the report to the layer, as part of the shard's last stall or as a new one. */
void join_report(Joiner *joiner, Layer *layer, WholeReport report);
void joiner_free(Joiner *joiner);

#endif
