/* What a report's SQL has to be told about the stacks of a layer, or of a run's layers. */
#ifndef TSDB_ANALYSIS_STACKS_SHOWN_STACKS_H
#define TSDB_ANALYSIS_STACKS_SHOWN_STACKS_H

#include "session/catalog.h"

/* Zero-initialise it. */
typedef struct {
    Buffer metric;    /* As the first layer that has stacks spells it. */
    Buffer spellings; /* Those of all the layers, as a list in SQL. */
    Buffer hot_path;  /* Of several layers: a JSON array of each call's name and mean total. */
} ShownStacks;

/* `metric` is as given to --metric, or NULL. Fails if a layer has other metrics but not that one. */
bool choose_shown_metric(Session *session, const LayerIds *layers, const char *metric, ShownStacks *shown,
                         Error *error);

/* Once the metric is chosen. */
bool find_shared_hot_path(Session *session, const LayerIds *layers, ShownStacks *shown, Error *error);
void shown_stacks_free(ShownStacks *shown);

#endif
