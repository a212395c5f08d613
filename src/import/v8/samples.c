/* A profile's nodes become stacks, and its deltas times. */
#include <inttypes.h>

#include "base/sort.h"
#include "import/v8/profile.h"
#include "layer/stacks.h"

typedef struct {
    Index parent, frame, stack;
} Branch;

typedef struct {
    Reading *reading;
    const V8Profile *profile;
    Interner ids;
    VECTOR(Index) nodes; /* By id. Of two with one id, the later counts. */
    Branch *branches;    /* By node. */
    FrameList frames;
} Tree;

static Index find_node(const Tree *tree, int64_t id) {
    Index index = interner_find(&tree->ids, KEY(id));
    return index < tree->nodes.count ? tree->nodes.items[index] : NO_INDEX;
}

static void link_nodes(Tree *tree) {
    const V8Profile *profile = tree->profile;
    for (Index i = 0; i < profile->nodes.count; i++) {
        Index index = intern(&tree->ids, KEY(profile->nodes.items[i].id));
        if (index >= tree->nodes.count)
            PUSH(tree->nodes, i);
        else
            tree->nodes.items[index] = i;
    }
    for (Index i = 0; i < profile->nodes.count; i++) {
        int64_t parent = profile->nodes.items[i].parent;
        tree->branches[i] = (Branch){find_node(tree, parent), NO_INDEX, NO_INDEX};
        if (parent != NO_NUMBER && tree->branches[i].parent == NO_INDEX)
            layer_note(tree->reading->layer, NOTE_UNDEFINED_NODE, NO_TEXT);
    }
    for (Index i = 0; i < profile->edges.count; i++) {
        Index child = find_node(tree, profile->edges.items[i].child);
        if (child != NO_INDEX && tree->branches[child].parent == NO_INDEX)
            tree->branches[child].parent = find_node(tree, profile->edges.items[i].parent);
    }
}

/* With --salvage, a node that is its own ancestor has no stack. */
static bool make_stack(Tree *tree, Index leaf) {
    Layer *layer = tree->reading->layer;
    const V8Profile *profile = tree->profile;
    tree->frames.count = 0;
    for (Index node = leaf; node != NO_INDEX; node = tree->branches[node].parent) {
        Branch *branch = &tree->branches[node];
        if (profile->nodes.items[node].is_root && branch->parent == NO_INDEX)
            break;
        if (tree->frames.count == profile->nodes.count) {
            tree->frames.count = 0;
            if (!damaged_here(tree->reading, "the callers of node %" PRId64 " go round in a circle",
                              profile->nodes.items[leaf].id))
                return false;
            break;
        }
        if (branch->frame == NO_INDEX)
            branch->frame = layer_frame(layer, profile->nodes.items[node].frame);
        PUSH(tree->frames, branch->frame);
        if (!check_stack_limits(tree->reading, tree->frames.count))
            return false;
    }
    tree->branches[leaf].stack = layer_stack(layer, tree->frames.items, tree->frames.count);
    return true;
}

static bool find_stack(Tree *tree, int64_t id, Index *stack) {
    Index node = find_node(tree, id);
    if (node == NO_INDEX) {
        layer_note(tree->reading->layer, NOTE_UNDEFINED_NODE, NO_TEXT);
        *stack = layer_stack(tree->reading->layer, NULL, 0);
        return true;
    }
    bool ok = tree->branches[node].stack != NO_INDEX || make_stack(tree, node);
    *stack = tree->branches[node].stack;
    return ok;
}

static Tree make_tree(Reading *reading, const V8Profile *profile) {
    Tree tree = {.reading = reading, .profile = profile, .branches = allocate(profile->nodes.count, sizeof(Branch))};
    link_nodes(&tree);
    return tree;
}

static void free_tree(Tree *tree) {
    interner_free(&tree->ids);
    free(tree->nodes.items);
    free(tree->branches);
    free(tree->frames.items);
}

bool v8_find_stacks(Reading *reading, const V8Profile *profile, Index *stacks) {
    Tree tree = make_tree(reading, profile);
    bool ok = true;
    for (Index i = 0; ok && i < profile->leaves.count; i++)
        ok = find_stack(&tree, profile->leaves.items[i], &stacks[i]);
    free_tree(&tree);
    return ok;
}

void v8_find_lengths(Layer *layer, Sample *samples, Index count) {
    StringId unit = layer_string(layer, TEXT("ns"));
    apply_order(samples, count, sizeof *samples, sorted_order(samples, count, sizeof *samples, samples_by_time, NULL));
    for (Index i = 0; i < count; i++) {
        samples[i].amount = i + 1 < count ? samples[i + 1].time - samples[i].time : 0;
        samples[i].weight_unit = unit;
    }
}

static bool add_timed(Tree *tree, Index track) {
    const V8Profile *profile = tree->profile;
    Layer *layer = tree->reading->layer;
    Sample sample = {.time = profile->start_ns, .track = track, .processor = -1};
    for (Index i = 0; i < profile->leaves.count && i < profile->deltas_ns.count; i++) {
        sample.time += profile->deltas_ns.items[i];
        if (llabs(sample.time) > TIME_LIMIT_NS)
            return damaged_here(tree->reading, "the time of sample %u is out of range", i + 1);
        if (profile->leaves.items[i] == NO_NUMBER)
            continue;
        if (!find_stack(tree, profile->leaves.items[i], &sample.stack))
            return false;
        layer_cover(layer, sample.time, sample.time);
        PUSH(layer->samples, sample);
    }
    return true;
}

static bool add_count(Tree *tree, Index track, int64_t id, int64_t count) {
    Layer *layer = tree->reading->layer;
    Weight weight = {.track = track};
    if (count < 0 || count > LARGEST_WEIGHT)
        return damaged_here(tree->reading, "the hitCount of node %" PRId64 " is no count, or is out of range", id);
    if (!count || id == NO_NUMBER)
        return true;
    if (!find_stack(tree, id, &weight.stack))
        return false;
    add_untimed_samples(layer, &weight, count);
    notes_add(&layer->notes, NOTE_UNTIMED_PROFILE, count, (Place){0}, NO_TEXT);
    layer_used_rule(layer, "profile_samples");
    return true;
}

/* Hit counts repeat the samples, so they count only where there are none. */
static bool add_untimed(Tree *tree, Index track) {
    const V8Profile *profile = tree->profile;
    bool ok = true;
    for (Index i = 0; ok && i < profile->leaves.count; i++)
        ok = add_count(tree, track, profile->leaves.items[i], 1);
    for (Index i = 0; ok && !profile->leaves.count && i < tree->nodes.count; i++) {
        const V8Node *node = &profile->nodes.items[tree->nodes.items[i]];
        ok = add_count(tree, track, node->id, node->hits);
    }
    return ok;
}

bool v8_add_samples(Reading *reading, const V8Profile *profile, Index track) {
    Layer *layer = reading->layer;
    if (profile->flaw && !damaged_here(reading, "in the profile, %s", profile->flaw))
        return false;
    if (profile->has_deltas && profile->leaves.count != profile->deltas_ns.count &&
        !damaged_here(reading, "the profile has %u samples, but %u timeDeltas", profile->leaves.count,
                      profile->deltas_ns.count))
        return false;
    Tree tree = make_tree(reading, profile);
    Index first = layer->samples.count;
    bool is_timed = profile->deltas_ns.count, ok = is_timed ? add_timed(&tree, track) : add_untimed(&tree, track);
    if (ok && is_timed && layer->samples.count > first)
        v8_find_lengths(layer, layer->samples.items + first, layer->samples.count - first);
    free_tree(&tree);
    return ok;
}

void v8_profile_append(V8Profile *profile, V8Profile *piece) {
    for (Index i = 0; i < piece->nodes.count; i++)
        PUSH(profile->nodes, piece->nodes.items[i]);
    for (Index i = 0; i < piece->edges.count; i++)
        PUSH(profile->edges, piece->edges.items[i]);
    for (Index i = 0; i < piece->leaves.count; i++)
        PUSH(profile->leaves, piece->leaves.items[i]);
    for (Index i = 0; i < piece->deltas_ns.count; i++)
        PUSH(profile->deltas_ns, piece->deltas_ns.items[i]);
    profile->has_deltas |= piece->has_deltas;
    profile->source = piece->source ? piece->source : profile->source;
    profile->flaw = profile->flaw ? profile->flaw : piece->flaw;
    v8_profile_free(piece);
}

void v8_profile_free(V8Profile *profile) {
    free(profile->nodes.items);
    free(profile->edges.items);
    free(profile->leaves.items);
    free(profile->deltas_ns.items);
    *profile = (V8Profile){0};
}
