#include "derive/derive.h"

#include <assert.h>
#include <stdlib.h>

#include "derive/critical_path.h"
#include "derive/selection.h"
#include "layer/arguments.h"

/* Each derivation at work takes up to a fifth of the layer's memory again. */
enum { MOST_THREADS = 2 };

#define AS_DERIVATION(name, needs, adds_strings, ...) {derive_##name, needs, adds_strings, {__VA_ARGS__}},
const Derivation derivations[DERIVATION_COUNT] = {DERIVATIONS(AS_DERIVATION)};

unsigned derivation_needs(void) {
    unsigned needs = 0;
    for (size_t i = 0; i < DERIVATION_COUNT; i++)
        needs |= derivations[i].needs;
    return needs;
}

static void link_intervals(Layer *layer) {
    if (layer->nesting.count == layer->intervals.count) {
        group_by_track(layer);
        return;
    }
    sort_intervals(layer);
    derive_nesting(layer);
}

static void link_launches(Layer *layer) {
    if (layer->launches.count)
        derive_attribution(layer);
    choose_steps(layer);
    if (layer->launches.count) {
        assign_steps(layer);
        derive_forward_ops(layer);
        drop_recomputation(layer);
    }
    /* The ids have served, and the totals need the room. */
    free(layer->call_correlations.items);
    free(layer->op_external_ids.items);
    memset(&layer->call_correlations, 0, sizeof layer->call_correlations);
    memset(&layer->op_external_ids, 0, sizeof layer->op_external_ids);
    layer->is_linked = true;
}

void derive_links_again(Layer *layer, bool keeps_steps) {
    if (layer->intervals.count && !layer_has_lanes(layer))
        derive_nesting(layer);
    if (!keeps_steps)
        choose_steps(layer);
    assign_steps(layer);
    drop_recomputation(layer);
    layer->is_linked = true;
}

/* All that adds strings comes first, since that may move the others. */
static void derive_names(Layer *layer) {
    assert(!layer->derived.count);
    for (Index set = 0; set < layer->argument_sets.count; set++)
        layer->argument_sets.items[set].input_types =
            layer_string(layer, layer_shared_argument(layer, set, "Input type"));
    for (Index i = 0; i < layer->labels.count; i++)
        if (is_module_label(layer, &layer->labels.items[i]))
            class_name(layer, &layer->labels.items[i]);
    layer_string(layer, TEXT(BETWEEN_OPS));
    while (layer->derived.count < DERIVATION_COUNT * MOST_DERIVED_TABLES)
        PUSH(layer->derived, (Rows){0});
    for (size_t i = 0; i < DERIVATION_COUNT; i++)
        if (derivations[i].adds_strings)
            derivations[i].derive(layer, derived_rows(layer, i));
}

typedef struct {
    Task task;
    Layer *layer;
    size_t derivation;
} Chore;

struct Deriving {
    Pool *pool;
    Chore linking, sums[DERIVATION_COUNT];
    Index strings;
};

static void run_linking(Task *task) {
    Layer *layer = ((Chore *)task)->layer;
    if (layer->is_linked)
        return;
    link_intervals(layer);
    link_launches(layer);
}

static void run_derivation(Task *task) {
    const Chore *own = (Chore *)task;
    if (!derivations[own->derivation].adds_strings)
        derivations[own->derivation].derive(own->layer, derived_rows(own->layer, own->derivation));
}

void start_deriving(Layer *layer, int threads) {
    Deriving *deriving = layer->deriving = allocate(1, sizeof *deriving);
    deriving->pool = pool_start((int)smaller(threads, MOST_THREADS));
    deriving->linking = (Chore){{.run = run_linking}, layer, 0};
    pool_submit(deriving->pool, &deriving->linking.task);
}

static void keep_backward_flows(Layer *layer) {
    Index kept = 0;
    for (Index i = 0; i < layer->flows.count; i++)
        if (layer->labels.items[layer->flows.items[i].label].role == ROLE_BACKWARD_FLOW)
            layer->flows.items[kept++] = layer->flows.items[i];
    layer->flows.items = reallocate(layer->flows.items, kept * sizeof(Point));
    layer->flows.count = layer->flows.capacity = kept;
}

static void start_sums(Layer *layer, bool are_flows_stored) {
    Deriving *deriving = layer->deriving;
    pool_wait(deriving->pool, &deriving->linking.task);
    if (are_flows_stored && layer->flows.count)
        keep_backward_flows(layer);
    derive_names(layer);
    deriving->strings = interner_count(&layer->strings);
    for (size_t i = 0; i < DERIVATION_COUNT; i++) {
        deriving->sums[i] = (Chore){{.run = run_derivation}, layer, i};
        pool_submit(deriving->pool, &deriving->sums[i].task);
    }
}

void await_links(Layer *layer) {
    start_sums(layer, true);
}

void finish_deriving(Layer *layer) {
    for (size_t i = 0; i < DERIVATION_COUNT; i++)
        pool_wait(layer->deriving->pool, &layer->deriving->sums[i].task);
    assert(layer->deriving->strings == interner_count(&layer->strings));
    abandon_deriving(layer);
}

void abandon_deriving(Layer *layer) {
    if (layer->deriving)
        pool_stop(layer->deriving->pool);
    free(layer->deriving);
    layer->deriving = NULL;
}

void derive_layer(Layer *layer, int threads) {
    start_deriving(layer, threads);
    start_sums(layer, false);
    finish_deriving(layer);
}
