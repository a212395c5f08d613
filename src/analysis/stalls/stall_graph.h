/* The call graph of a stall layer, walked depth first into the lines that `tsdb stalls` prints. */
#ifndef TSDB_ANALYSIS_STALLS_STALL_GRAPH_H
#define TSDB_ANALYSIS_STALLS_STALL_GRAPH_H

#include "base/memory.h"
#include "session/session.h"

typedef enum {
    BRANCH_FRAME,
    BRANCH_SEEN,   /* A frame whose own branches were given earlier. */
    BRANCH_FOLDED, /* Stands for the siblings that are too light to show. */
} BranchKind;

typedef struct {
    BranchKind kind;
    int64_t frame_id; /* NO_NUMBER for reports with no frames. */
    Index level, position, siblings, folded;
    int64_t total_ms, reports;
    double percent; /* Of its siblings' total. */
} Branch;

typedef VECTOR(Branch) Branches;

/* Bottom-up starts from the innermost frames. Branches below `threshold`, a share of their siblings, are folded. */
bool walk_stall_graph(Session *session, int64_t layer_id, bool bottom_up, double threshold, Branches *branches,
                      Error *error);

#endif
