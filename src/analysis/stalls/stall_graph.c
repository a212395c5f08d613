#include "analysis/stalls/stall_graph.h"

#include <stdlib.h>

#include "base/interner.h"
#include "session/sql/query.h"

/* Links from one frame lie together, heaviest first. */
typedef struct {
    int64_t to, total_ms, reports;
} Link;

typedef struct {
    Index first, count;
    bool expanded;
} Node;

typedef struct {
    Interner frame_ids;
    VECTOR(Node) nodes;
    VECTOR(Link) links;
    double threshold;
    Branches pending; /* The next to print is last. A stack of our own, since a backtrace can be of any depth. */
} Graph;

static bool load_links(Graph *graph, Session *session, int64_t layer_id, bool bottom_up, Error *error) {
    /* A link to no frame ends a stack, and is no branch. One from no frame starts it. */
    Query links = query_start(
        session,
        "SELECT * FROM (SELECT iif(?2, callee_frame_id, caller_frame_id) AS source, iif(?2, caller_frame_id, callee_frame_id) AS target,"
        " total_ms, reports FROM stall_edges WHERE layer_id = ?1) WHERE source IS NULL OR target IS NOT NULL"
        " ORDER BY source, total_ms DESC, reports DESC, target",
        CELLS(cell_integer(layer_id), cell_integer(bottom_up)));
    while (query_next(&links)) {
        int64_t from = query_integer(&links, 0);
        if (intern(&graph->frame_ids, KEY(from)) >= graph->nodes.count)
            PUSH(graph->nodes, (Node){.first = graph->links.count});
        LAST(graph->nodes).count++;
        PUSH(graph->links, (Link){query_integer(&links, 1), query_integer(&links, 2), query_integer(&links, 3)});
    }
    return query_finish(&links, error);
}

static double percent_of(int64_t part, int64_t whole, Index siblings) {
    return whole ? 100 * (double)part / (double)whole : 100.0 / siblings;
}

static void queue_branches(Graph *graph, const Node *node, Index level) {
    const Link *links = graph->links.items + node->first;
    int64_t whole = 0;
    for (Index i = 0; i < node->count; i++)
        add_to(&whole, links[i].total_ms);
    Branch rest = {.kind = BRANCH_FOLDED, .level = level, .siblings = node->count};
    Index shown = node->count;
    for (; shown > 0 && (double)links[shown - 1].total_ms < graph->threshold * (double)whole; shown--) {
        add_to(&rest.total_ms, links[shown - 1].total_ms);
        rest.reports += links[shown - 1].reports;
    }
    rest.folded = node->count - shown;
    rest.position = shown + 1;
    rest.percent = percent_of(rest.total_ms, whole, node->count);
    if (rest.folded)
        PUSH(graph->pending, rest);
    for (Index i = shown; i-- > 0;)
        PUSH(graph->pending, (Branch){BRANCH_FRAME, links[i].to, level, i + 1, node->count, 0, links[i].total_ms,
                                      links[i].reports, percent_of(links[i].total_ms, whole, node->count)});
}

static Node *node_of(const Graph *graph, int64_t frame_id) {
    Index index = interner_find(&graph->frame_ids, KEY(frame_id));
    return index < graph->nodes.count ? &graph->nodes.items[index] : NULL;
}

bool walk_stall_graph(Session *session, int64_t layer_id, bool bottom_up, double threshold, Branches *branches,
                      Error *error) {
    Graph graph = {.threshold = threshold};
    bool ok = load_links(&graph, session, layer_id, bottom_up, error);
    const Node *roots = node_of(&graph, NO_NUMBER);
    if (ok && roots)
        queue_branches(&graph, roots, 0);
    while (graph.pending.count) {
        Branch branch = graph.pending.items[--graph.pending.count];
        Node *node =
            branch.kind == BRANCH_FRAME && branch.frame_id != NO_NUMBER ? node_of(&graph, branch.frame_id) : NULL;
        if (node && node->expanded) {
            branch.kind = BRANCH_SEEN;
        } else if (node) {
            node->expanded = true;
            queue_branches(&graph, node, branch.level + (node->count > 1));
        }
        PUSH(*branches, branch);
    }
    interner_free(&graph.frame_ids);
    free(graph.nodes.items);
    free(graph.links.items);
    free(graph.pending.items);
    return ok;
}
