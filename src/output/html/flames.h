/* A page's flame graphs: one for each kind of tree that its layers have, and for stacks one for each metric. */
#ifndef TSDB_OUTPUT_HTML_FLAMES_H
#define TSDB_OUTPUT_HTML_FLAMES_H

#include "analysis/pictures/call_tree.h"
#include "analysis/stacks/metrics.h"
#include "output/html/data.h"

enum { MOST_FLAME_METRICS = 8 };

typedef struct {
    bool is_for_comparing; /* Then only one metric is drawn, and also a single level of names. */
    bool only_steps;       /* This and the next are as in CallTree. */
    const Renaming *kernels;
    const char *wanted_metric;               /* NULL for the default. */
    FoundMetric metrics[MOST_FLAME_METRICS]; /* That one first. */
    CallTree stacks[MOST_FLAME_METRICS];
    CallTree spans[TREE_KIND_COUNT]; /* The trees of the other kinds. */
    bool has_summary;                /* A graph of spans would then lack that layer's. */
} Flames;

bool flames_add(Flames *flames, Session *session, int64_t layer_id, int side, double scale, Error *error);

/* The member flames, with the heaviest nodes of each tree. */
void data_add_flames(PageData *data, const Flames *flames);
void flames_free(Flames *flames);

#endif
