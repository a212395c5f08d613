#include "derive/derive.h"

#include <assert.h>
#include <stdlib.h>

#include "derive/critical_path.h"
#include "derive/selection.h"
#include "layer/arguments.h"

#define AS_DERIVATION(name, needs, adds_strings, ...) {derive_##name, needs, adds_strings, {__VA_ARGS__}},
const Derivation derivations[DERIVATION_COUNT] = {DERIVATIONS(AS_DERIVATION)};

unsigned derivation_needs(void) {
    unsigned needs = 0;
    for (size_t i = 0; i < DERIVATION_COUNT; i++)
        needs |= derivations[i].needs;
    return needs;
}

void derive_layer(Layer *layer, int threads) {
    if (!layer->is_linked) {
        derive_intervals(layer);
        derive_launches(layer);
    }
    derive_names(layer);
    derive_sums(layer, threads);
}

void derive_intervals(Layer *layer) {
    if (layer->nesting.count == layer->intervals.count) {
        group_by_track(layer);
        return;
    }
    sort_intervals(layer);
    derive_nesting(layer);
}

void derive_launches(Layer *layer) {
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

void derive_names(Layer *layer) {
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
} Deriving;

static void run_derivation(Task *task) {
    const Deriving *own = (Deriving *)task;
    if (!derivations[own->derivation].adds_strings)
        derivations[own->derivation].derive(own->layer, derived_rows(own->layer, own->derivation));
}

void derive_sums(Layer *layer, int threads) {
    Deriving tasks[DERIVATION_COUNT];
    Index strings = interner_count(&layer->strings);
    Pool *pool = pool_start((int)smaller(threads, DERIVATION_COUNT));
    for (size_t i = 0; i < DERIVATION_COUNT; i++) {
        tasks[i] = (Deriving){{.run = run_derivation}, layer, i};
        pool_submit(pool, &tasks[i].task);
    }
    for (size_t i = 0; i < DERIVATION_COUNT; i++)
        pool_wait(pool, &tasks[i].task);
    pool_stop(pool);
    assert(strings == interner_count(&layer->strings));
    (void)strings;
}
