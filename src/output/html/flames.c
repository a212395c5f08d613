#include "output/html/flames.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/sort.h"

enum { MOST_FLAME_NODES = 5000, DEEPEST_FLAME = 150 };

/* Two metrics cannot share a graph, so the first that comes has it. */
static bool choose_metric(Flames *flames, Session *session, int64_t layer_id, Error *error) {
    bool ok = flames->metric.length ||
              load_metric(session, layer_id, flames->wanted_metric, &flames->metric, &flames->unit, error);
    flames->trees[TREE_STACKS].metric = buffer_string(&flames->metric);
    return ok;
}

bool flames_add(Flames *flames, Session *session, int64_t layer_id, int side, double scale, Error *error) {
    Contents layer;
    bool ok = contents_load(session, layer_id, &layer, error) && choose_metric(flames, session, layer_id, error);
    for (TreeKind kind = 0; ok && kind < TREE_KIND_COUNT; kind++) {
        flames->trees[kind].work_only = true;
        ok = !has_tree(&layer, kind) || (kind == TREE_ENCODERS && !flames->with_encoders) ||
             call_tree_add(&flames->trees[kind], session, layer_id, kind, side, scale, error);
    }
    contents_free(&layer);
    return ok;
}

typedef struct {
    double sides[SIDE_COUNT];
    Index depth, place; /* Its place among the nodes written. */
} Total;

static int heaviest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Total *a = first, *b = second;
    return ORDER(b->sides[BASE] + b->sides[NEW], a->sides[BASE] + a->sides[NEW]);
}

static Total *sum_up(const CallTree *tree) {
    Total *totals = allocate(tree->nodes.count, sizeof *totals);
    for (Index i = tree->nodes.count; i-- > 0;) {
        const CallNode *node = &tree->nodes.items[i];
        for (int side = 0; side < SIDE_COUNT; side++) {
            totals[i].sides[side] += node->self[side];
            if (node->parent != NO_INDEX)
                totals[node->parent].sides[side] += totals[i].sides[side];
        }
    }
    for (Index i = 0; i < tree->nodes.count; i++)
        totals[i].depth = tree->nodes.items[i].parent == NO_INDEX ? 0 : totals[tree->nodes.items[i].parent].depth + 1;
    return totals;
}

/* A node is [name, parent's place, base total, new total]. A parent weighs no less than its child and the sort
 * is stable, so parents come first. What is left out still counts in its parent's total. */
static void add_nodes(PageData *data, const CallTree *tree) {
    Buffer *out = &data->json;
    Total *totals = sum_up(tree);
    Index *order = sorted_order(totals, tree->nodes.count, sizeof *totals, heaviest_first, NULL), written = 0,
          omitted = 0;
    double whole[SIDE_COUNT] = {0};
    buffer_add_string(out, ",\"nodes\":[");
    for (Index i = 0; i < tree->nodes.count; i++) {
        const CallNode *node = &tree->nodes.items[order[i]];
        Total *total = &totals[order[i]];
        whole[BASE] += node->self[BASE];
        whole[NEW] += node->self[NEW];
        if (total->sides[BASE] + total->sides[NEW] <= 0)
            continue;
        if (written == scaled(data, MOST_FLAME_NODES) || total->depth >= DEEPEST_FLAME) {
            omitted++;
            continue;
        }
        buffer_add_string(out, written ? ",[" : "[");
        total->place = written++;
        data_add_name(data, interner_key(&tree->names, node->name));
        buffer_printf(out, ",%d,%.9g,%.9g]", node->parent == NO_INDEX ? -1 : (int)totals[node->parent].place,
                      total->sides[BASE], total->sides[NEW]);
    }
    buffer_printf(out, "],\"omitted\":%u,\"totals\":[%.9g,%.9g]", omitted, whole[BASE], whole[NEW]);
    free(order);
    free(totals);
}

void data_add_flames(PageData *data, const Flames *flames) {
    static const char *const titles[] = {"Stacks, by ", "GPU time", "CPU self time", "Time by name"};
    Buffer *out = &data->json;
    buffer_add_string(out, ",\"flames\":[");
    for (TreeKind kind = 0; kind < TREE_KIND_COUNT; kind++) {
        if (!flames->trees[kind].nodes.count)
            continue;
        json_separate(out);
        buffer_add_byte(out, '{');
        Buffer title = {0};
        buffer_add_string(&title, titles[kind]);
        buffer_add(&title, kind == TREE_STACKS ? buffer_text(&flames->metric) : NO_TEXT);
        json_add_member(out, "title", cell_text(buffer_text(&title)));
        json_add_member(out, "unit", cell_text(kind == TREE_STACKS ? buffer_text(&flames->unit) : TEXT("ns")));
        buffer_free(&title);
        add_nodes(data, &flames->trees[kind]);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

void flames_free(Flames *flames) {
    for (int kind = 0; kind < TREE_KIND_COUNT; kind++)
        call_tree_free(&flames->trees[kind]);
    buffer_free(&flames->metric);
    buffer_free(&flames->unit);
}
