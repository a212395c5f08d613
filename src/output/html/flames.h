/* A page's flame graphs: one for each kind of tree that its layers have. */
#ifndef TSDB_OUTPUT_HTML_FLAMES_H
#define TSDB_OUTPUT_HTML_FLAMES_H

#include "analysis/pictures/call_tree.h"
#include "analysis/stacks/metrics.h"
#include "output/html/data.h"

typedef struct {
    bool with_encoders; /* One level of names says no more than their table, unless it shows a difference. */
    CallTree trees[TREE_KIND_COUNT];
    bool has_summary;          /* A graph of spans would then lack that layer's. */
    const char *wanted_metric; /* NULL for the default. */
    FoundMetric metric;        /* Of TREE_STACKS. */
} Flames;

bool flames_add(Flames *flames, Session *session, int64_t layer_id, int side, double scale, Error *error);

/* The member flames, with the heaviest nodes of each tree. */
void data_add_flames(PageData *data, const Flames *flames);
void flames_free(Flames *flames);

#endif
