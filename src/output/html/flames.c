#include "output/html/flames.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/sort.h"

enum { MOST_FLAME_NODES = 30000, MOST_FLAME_NAMES = 3000, DEEPEST_FLAME = 400 };

/* The first layer that has stacks decides. If it lacks the metric that is wanted, its default comes first. */
static bool choose_metrics(Flames *flames, Session *session, int64_t layer_id, Error *error) {
    FoundMetric *first = flames->metrics;
    if (first->name.length)
        return true;
    return find_metric(session, layer_id, flames->wanted_metric, first, error) &&
           (flames->is_for_comparing || ((first->name.length || find_metric(session, layer_id, NULL, first, error)) &&
                                         find_other_metrics(session, layer_id, first, MOST_FLAME_METRICS, error)));
}

bool flames_add(Flames *flames, Session *session, int64_t layer_id, int side, double scale, Error *error) {
    Contents layer;
    bool ok = contents_load(session, layer_id, &layer, error);
    bool has_stacks = ok && has_tree(&layer, TREE_STACKS);
    ok = ok && (!has_stacks || choose_metrics(flames, session, layer_id, error));
    for (int i = 0; ok && has_stacks && i < MOST_FLAME_METRICS && flames->metrics[i].name.length; i++) {
        CallTree *tree = &flames->stacks[i];
        tree->metric = buffer_string(&flames->metrics[i].name);
        tree->is_for_comparing = flames->is_for_comparing;
        ok = call_tree_add(tree, session, layer_id, TREE_STACKS, side, scale, error);
    }
    flames->has_summary |= ok && contents_have(&layer, TEXT("summary trace"));
    for (TreeKind kind = TREE_GPU; ok && kind < TREE_KIND_COUNT; kind++) {
        flames->spans[kind].work_only = true;
        flames->spans[kind].kernels = flames->kernels;
        flames->spans[kind].only_steps = flames->only_steps;
        ok = !has_tree(&layer, kind) || (kind == TREE_ENCODERS && !flames->is_for_comparing) ||
             call_tree_add(&flames->spans[kind], session, layer_id, kind, side, scale, error);
    }
    contents_free(&layer);
    return ok;
}

typedef struct {
    double sides[SIDE_COUNT], self[SIDE_COUNT];
    Index depth, place; /* Its place among the nodes written. */
    Index first_child, next_sibling;
} Total;

static int heaviest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Total *a = first, *b = second;
    return ORDER(b->sides[BASE] + b->sides[NEW], a->sides[BASE] + a->sides[NEW]);
}

static Total *sum_up(const CallTree *tree) {
    Total *totals = allocate(tree->nodes.count, sizeof *totals);
    for (Index i = 0; i < tree->nodes.count; i++)
        totals[i].first_child = totals[i].next_sibling = totals[i].place = NO_INDEX;
    for (Index i = tree->nodes.count; i-- > 0;) {
        const CallNode *node = &tree->nodes.items[i];
        if (node->parent != NO_INDEX) {
            totals[i].next_sibling = totals[node->parent].first_child;
            totals[node->parent].first_child = i;
        }
        for (int side = 0; side < SIDE_COUNT; side++) {
            totals[i].sides[side] += fmax(0, node->self[side]);
            if (node->parent != NO_INDEX)
                totals[node->parent].sides[side] += totals[i].sides[side];
        }
    }
    for (Index i = 0; i < tree->nodes.count; i++)
        totals[i].depth = tree->nodes.items[i].parent == NO_INDEX ? 0 : totals[tree->nodes.items[i].parent].depth + 1;
    return totals;
}

/* What each name weighs wherever it is, by itself and with what it calls. A stack counts once, even if it recurses. */
static Total *sum_by_name(const CallTree *tree, const Total *totals) {
    Total *named = allocate(interner_count(&tree->names), sizeof *named); /* `depth` counts its open calls. */
    for (Index root = 0; root < tree->nodes.count; root++)
        for (Index at = tree->nodes.items[root].parent == NO_INDEX ? root : NO_INDEX; at != NO_INDEX;) {
            Total *own = &named[tree->nodes.items[at].name];
            for (int side = 0; side < SIDE_COUNT; side++) {
                own->sides[side] += own->depth ? 0 : totals[at].sides[side];
                own->self[side] += tree->nodes.items[at].self[side];
            }
            own->depth++;
            Index next = totals[at].first_child;
            for (; next == NO_INDEX && at != NO_INDEX; at = tree->nodes.items[at].parent) {
                named[tree->nodes.items[at].name].depth--;
                next = totals[at].next_sibling;
            }
            at = next;
        }
    return named;
}

/* For each name: its base and new totals, and then its own part of each. */
static void add_names(PageData *data, const CallTree *tree, const Total *totals, Interner *used) {
    Index count = interner_count(&tree->names);
    Total *named = sum_by_name(tree, totals);
    Index *order = sorted_order(named, count, sizeof *named, heaviest_first, NULL);
    for (Index i = 0; i < count && i < scaled(data, MOST_FLAME_NAMES); i++)
        if (named[order[i]].sides[BASE] + named[order[i]].sides[NEW] > 0)
            intern(used, KEY(order[i]));
    data_add_used_names(data, &tree->names, used);
    buffer_add_string(&data->json, ",\"byName\":[");
    for (Index i = 0, name; i < interner_count(used); i++) {
        memcpy(&name, interner_key(used, i).bytes, sizeof name);
        buffer_printf(&data->json, "%s[%.12g,%.12g,%.12g,%.12g]", i ? "," : "", named[name].sides[BASE],
                      named[name].sides[NEW], named[name].self[BASE], named[name].self[NEW]);
    }
    buffer_add_byte(&data->json, ']');
    free(order);
    free(named);
}

/* A node is [name's place, parent's place, base total, new total]. A parent weighs no less than its child and the sort
 * is stable, so parents come first. What is left out still counts in its parent's total. */
static void add_nodes(PageData *data, const CallTree *tree) {
    Buffer *out = &data->json;
    Total *totals = sum_up(tree);
    Index *order = sorted_order(totals, tree->nodes.count, sizeof *totals, heaviest_first, NULL), written = 0,
          omitted = 0;
    Interner used = {0};
    double whole[SIDE_COUNT] = {0};
    bool has_negative = false;
    buffer_add_string(out, ",\"nodes\":[");
    for (Index i = 0; i < tree->nodes.count; i++) {
        const CallNode *node = &tree->nodes.items[order[i]];
        Total *total = &totals[order[i]];
        for (int side = 0; side < SIDE_COUNT; side++) {
            whole[side] += fmax(0, node->self[side]);
            has_negative |= node->self[side] < 0;
        }
        if (total->sides[BASE] + total->sides[NEW] <= 0)
            continue;
        if (written == scaled(data, MOST_FLAME_NODES) || total->depth >= DEEPEST_FLAME) {
            omitted++;
            continue;
        }
        total->place = written++;
        buffer_printf(out, "%s[%u,%d,%.12g,%.12g]", total->place ? "," : "", intern(&used, KEY(node->name)),
                      node->parent == NO_INDEX ? -1 : (int)totals[node->parent].place, total->sides[BASE],
                      total->sides[NEW]);
    }
    buffer_printf(out, "],\"omitted\":%u,\"hasNegative\":%d,\"totals\":[%.12g,%.12g]", omitted, has_negative,
                  whole[BASE], whole[NEW]);
    add_names(data, tree, totals, &used);
    interner_free(&used);
    free(order);
    free(totals);
}

static void add_flame(PageData *data, const CallTree *tree, const char *title, Text metric, Text unit) {
    Buffer *out = &data->json;
    if (!tree->nodes.count)
        return;
    json_separate(out);
    buffer_add_byte(out, '{');
    json_add_member(out, "title", cell_string(title));
    json_add_member(out, "metric", cell_text(metric));
    json_add_member(out, "unit", cell_text(unit));
    add_nodes(data, tree);
    buffer_add_byte(out, '}');
}

void data_add_flames(PageData *data, const Flames *flames) {
    static const char *const titles[] = {"stacks", "GPU time under ops", "CPU time, callees included", "time by name"};
    buffer_add_string(&data->json, ",\"flames\":[");
    for (int i = 0; i < MOST_FLAME_METRICS; i++)
        add_flame(data, &flames->stacks[i], titles[TREE_STACKS], buffer_text(&flames->metrics[i].name),
                  buffer_text(&flames->metrics[i].unit));
    for (TreeKind kind = flames->has_summary ? TREE_ENCODERS : TREE_GPU; kind < TREE_KIND_COUNT; kind++)
        add_flame(data, &flames->spans[kind], titles[kind], NO_TEXT, TEXT("ns"));
    buffer_add_byte(&data->json, ']');
}

void flames_free(Flames *flames) {
    for (int i = 0; i < MOST_FLAME_METRICS; i++) {
        call_tree_free(&flames->stacks[i]);
        found_metric_free(&flames->metrics[i]);
    }
    for (int kind = 0; kind < TREE_KIND_COUNT; kind++)
        call_tree_free(&flames->spans[kind]);
}
