#include "analysis/pictures/call_tree.h"

#include <stdlib.h>

#include "analysis/stacks/stored_stacks.h"
#include "base/sort.h"
#include "session/sql/sql_source.h"

typedef struct {
    int64_t track_id;
    VECTOR(int64_t) starts, ends;
} TrackSteps;

typedef struct {
    CallTree *tree;
    Session *session;
    Cell layer;
    int side;
    double scale;
    bool only_steps;

    Renaming stable;
    int64_t first_interval;
    VECTOR(Index) interval_nodes; /* By id, from first_interval. */
} Adding;

static Index child_of(CallTree *tree, Index parent, Index name) {
    Index key[] = {parent, name};
    Index node = intern(&tree->keys, KEY(key));
    if (node == tree->nodes.count)
        PUSH(tree->nodes, (CallNode){.parent = parent, .name = name});
    return node;
}

static Index add_span(Adding *adding, Index parent, Text name, double weight) {
    Index node = child_of(adding->tree, parent, intern(&adding->tree->names, renamed(&adding->stable, name)));
    adding->tree->nodes.items[node].self[adding->side] += weight * adding->scale;
    return node;
}

void call_tree_add_stack(CallTree *tree, Text stack, double weight) {
    Index node = NO_INDEX;
    do
        node = child_of(tree, node, intern(&tree->names, text_take_until(&stack, ';')));
    while (stack.length);
    tree->nodes.items[node].self[BASE] += weight;
}

/* Without a metric, a stack weighs its samples, or the ms of its stalls. */
static bool weigh_stacks(const Adding *adding, const StoredStacks *stacks, StackWeights *weights, Error *error) {
    if (adding->tree->metric) {
        *weights = weights_in(stacks->layer, metric_named(stacks->layer, text_of(adding->tree->metric)));
        return true;
    }
    Query row = query_start(adding->session,
                            "SELECT stack_id, weight - ?2 * idle_weight FROM _stack_weights WHERE layer_id = ?1",
                            CELLS(adding->layer, cell_integer(adding->tree->work_only)));
    while (query_next(&row)) {
        Index stack = stored_record(stacks, RECORD_STACK, query_integer(&row, 0));
        if (stack != NO_INDEX)
            PUSH(*weights, (StackWeight){stack, query_integer(&row, 1)});
    }
    return query_finish(&row, error);
}

static bool add_stacks(Adding *adding, Error *error) {
    CallTree *tree = adding->tree;
    StoredStacks stacks;
    StackWeights weights = {0};
    Walker *walker = &stacks.walker;
    bool ok = load_stacks(adding->session, adding->layer.integer, &stacks, error) &&
              (!tree->is_for_comparing || use_stable_names(adding->session, adding->layer.integer, &stacks, error)) &&
              weigh_stacks(adding, &stacks, &weights, error);
    Index *names = allocate_indexes(interner_count(&walker->names));
    for (Index i = 0; ok && i < weights.count; i++) {
        Index node = NO_INDEX;
        walk_stack(walker, weights.items[i].stack);
        for (Index depth = 0; depth < walker->path.count; depth++) {
            Index function = site_at(walker, depth)->function;
            if (names[function] == NO_INDEX)
                names[function] = intern(&tree->names, interner_key(&walker->names, function));
            node = child_of(tree, node, names[function]);
        }
        tree->nodes.items[node].self[adding->side] += (double)weights.items[i].amount * adding->scale;
    }
    free(names);
    free(weights.items);
    stored_stacks_free(&stacks);
    return ok;
}

static bool load_stable_names(Adding *adding, Error *error) {
    Query names =
        query_file(adding->session, "schema/exports/stable_names.sql", CELLS(adding->layer, cell_integer(false)));
    while (query_next(&names))
        renaming_add(&adding->stable, query_text(&names, 0), query_text(&names, 1));
    return query_finish(&names, error);
}

static Index node_of_interval(const Adding *adding, int64_t id) {
    bool is_known = id >= adding->first_interval && id - adding->first_interval < adding->interval_nodes.count;
    return is_known && adding->interval_nodes.items ? adding->interval_nodes.items[id - adding->first_interval]
                                                    : NO_INDEX;
}

static void remember(Adding *adding, int64_t interval_id, Index node) {
    if (!adding->interval_nodes.count)
        adding->first_interval = interval_id;
    while (adding->interval_nodes.count <= interval_id - adding->first_interval)
        PUSH(adding->interval_nodes, node);
}

/* The steps of the track's process. */
static bool load_steps(const Adding *adding, int64_t track_id, TrackSteps *steps, Error *error) {
    Query step =
        query_file(adding->session, "schema/exports/track_steps.sql", CELLS(adding->layer, cell_integer(track_id)));
    steps->track_id = track_id;
    for (steps->starts.count = steps->ends.count = 0; query_next(&step);) {
        PUSH(steps->starts, query_integer(&step, 0));
        PUSH(steps->ends, query_integer(&step, 1));
    }
    return query_finish(&step, error);
}

/* As derive/steps.h has it. */
static bool is_in_step(const TrackSteps *steps, int64_t start_ns) {
    Index begun = COUNT_UP_TO(steps->starts, &start_ns, integers_ascending, NULL);
    return begun && steps->ends.items && start_ns <= steps->ends.items[begun - 1];
}

/* Ids rise by track, parents before their children. */
static bool add_self_times(Adding *adding, Error *error) {
    enum { ID, PARENT, NAME, SELF, TRACK, START };
    TrackSteps steps = {.track_id = NO_NUMBER};
    Query span = query_file(adding->session, "schema/exports/self_times.sql",
                            CELLS(adding->layer, cell_integer(adding->tree->work_only)));
    bool ok = true;
    while (ok && query_next(&span)) {
        if (adding->only_steps && query_integer(&span, TRACK) != steps.track_id)
            ok = load_steps(adding, query_integer(&span, TRACK), &steps, error);
        bool counts = !adding->only_steps || is_in_step(&steps, query_integer(&span, START));
        remember(adding, query_integer(&span, ID),
                 add_span(adding, node_of_interval(adding, query_integer(&span, PARENT)), query_text(&span, NAME),
                          counts ? query_real(&span, SELF) : 0));
    }
    free(steps.starts.items);
    free(steps.ends.items);
    return query_finish(&span, error) && ok;
}

static bool add_ops(Adding *adding, Error *error) {
    Query op = query_file(adding->session, "schema/exports/launching_ops.sql", CELLS(adding->layer));
    while (query_next(&op))
        remember(adding, query_integer(&op, 0),
                 add_span(adding, node_of_interval(adding, query_integer(&op, 1)), query_text(&op, 2), 0));
    return query_finish(&op, error);
}

/* The intervals that are not shown are passed over: each stands for the node of its parent. */
static bool add_code_and_ops(Adding *adding, Error *error) {
    Query intervals = query_start(
        adding->session,
        "SELECT i.id, i.parent_id, i.name, (i.category, i.name) IN (SELECT category, name FROM name_totals WHERE layer_id = ?1 AND (role IN ('op', 'engine', 'annotation', 'step', 'input') OR ?2 AND role = 'module' OR ?3 AND role = 'frame')) FROM _intervals i WHERE i.layer_id = ?1 ORDER BY i.track_id, i.id",
        CELLS(adding->layer, cell_integer(adding->tree->with_modules), cell_integer(adding->tree->with_frames)));
    while (query_next(&intervals)) {
        Index parent = node_of_interval(adding, query_integer(&intervals, 1));
        remember(adding, query_integer(&intervals, 0),
                 query_integer(&intervals, 3) == 1 ? add_span(adding, parent, query_text(&intervals, 2), 0) : parent);
    }
    return query_finish(&intervals, error);
}

static bool add_launches(Adding *adding, bool has_code, Error *error) {
    Query launches = query_start(
        adding->session,
        "SELECT coalesce(s.op_interval_id, iif(?2, s.call_interval_id, NULL)), s.kernel_name, s.duration_ns FROM launches s"
        " WHERE s.layer_id = ?1 AND (NOT ?3 OR s.step_interval_id IS NOT NULL)",
        CELLS(adding->layer, cell_integer(has_code), cell_integer(adding->only_steps)));
    while (query_next(&launches)) {
        Index op = node_of_interval(adding, query_integer(&launches, 0));
        Text name = query_text(&launches, 1);
        name = adding->tree->kernels ? renamed(adding->tree->kernels, renamed(&adding->stable, name)) : name;
        add_span(adding, op != NO_INDEX ? op : add_span(adding, NO_INDEX, TEXT("<no op>"), 0), name,
                 query_real(&launches, 2));
    }
    return query_finish(&launches, error);
}

static bool add_spans(Adding *adding, TreeKind kind, Error *error) {
    const CallTree *tree = adding->tree;
    bool has_code = tree->with_modules || tree->with_frames;
    if (tree->only_steps && !layer_has(adding->session, adding->layer.integer, "steps", &adding->only_steps, error))
        return false;
    if (kind == TREE_GPU)
        return (has_code ? add_code_and_ops : add_ops)(adding, error) && add_launches(adding, has_code, error);
    if (kind == TREE_CPU)
        return add_self_times(adding, error);
    Query cost = query_start(
        adding->session,
        "SELECT name, total - ?2 * idle_total FROM costs WHERE layer_id = ?1 AND kind IN ('stage', 'interval')",
        CELLS(adding->layer, cell_integer(tree->work_only)));
    while (query_next(&cost))
        add_span(adding, NO_INDEX, query_text(&cost, 0), query_real(&cost, 1));
    return query_finish(&cost, error);
}

bool call_tree_add(CallTree *tree, Session *session, int64_t layer_id, TreeKind kind, int side, double scale,
                   Error *error) {
    Adding adding = {.tree = tree, .session = session, .layer = cell_integer(layer_id), .side = side, .scale = scale};
    bool ok = kind == TREE_STACKS ? add_stacks(&adding, error)
                                  : load_stable_names(&adding, error) && add_spans(&adding, kind, error);
    renaming_free(&adding.stable);
    free(adding.interval_nodes.items);
    return ok;
}

bool has_tree(const Contents *layer, TreeKind kind) {
    static const char *const needs[] = {"stacks", "launches !summary", "nested_spans !summary", "stages"};
    return contents_have(layer, text_of(needs[kind])) || (kind == TREE_ENCODERS && contents_have(layer, TEXT("lanes")));
}

void call_tree_free(CallTree *tree) {
    free(tree->nodes.items);
    interner_free(&tree->names);
    interner_free(&tree->keys);
}
