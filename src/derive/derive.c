#include "derive/derive.h"

#include <assert.h>

#include "derive/selection.h"
#include "layer/arguments.h"

static bool is_explained(const Layer *layer, const Label *label) {
    (void)layer;
    return role_name(label->role);
}

void derive_layer(Layer *layer, int threads) {
    derive_intervals(layer);
    derive_launches(layer);
    derive_names(layer);
    derive_sums(layer, threads);
}

void derive_intervals(Layer *layer) {
    if (layer->nesting.count != layer->intervals.count)
        derive_nesting(layer);
    else
        group_by_track(layer);
}

void derive_launches(Layer *layer) {
    if (layer->launches.count) {
        derive_attribution(layer);
        derive_forward_ops(layer);
        drop_recomputation(layer);
    }
    /* The ids have served, and the totals need the room. */
    free(layer->call_correlations.items);
    free(layer->op_external_ids.items);
    memset(&layer->call_correlations, 0, sizeof layer->call_correlations);
    memset(&layer->op_external_ids, 0, sizeof layer->op_external_ids);
}

void derive_names(Layer *layer) {
    for (Index set = 0; set < layer->argument_sets.count; set++)
        layer->argument_sets.items[set].input_types =
            layer_string(layer, layer_shared_argument(layer, set, "Input type"));
    for (Index i = 0; i < layer->labels.count; i++)
        if (is_module_label(layer, &layer->labels.items[i]))
            class_name(layer, &layer->labels.items[i]);
    layer_string(layer, TEXT(BETWEEN_OPS));
    derive_collectives(layer);
    derive_weights(layer);
}

void derive_span_summaries(Layer *layer) {
    derive_coverage(layer);
    derive_launch_totals(layer);
}

static void explain_time(Layer *layer) {
    if (!layer->launches.count && !has_label(layer, is_explained))
        return;
    derive_critical_path(layer);
    derive_code_totals(layer);
    derive_op_variants(layer);
    derive_waits(layer);
}

void derive_explanations(Layer *layer) {
    derive_call_groups(layer);
    explain_time(layer);
    derive_gaps(layer);
}

static void run_part(Task *task) {
    ((DeriveTask *)task)->derive(((DeriveTask *)task)->layer);
}

DeriveTask derive_task(void (*derive)(Layer *layer), Layer *layer) {
    return (DeriveTask){{.run = run_part}, derive, layer};
}

/* Each part fills vectors of its own. The long ones come first, and the gaps, which alone keep much memory, last. */
void derive_sums(Layer *layer, int threads) {
    DeriveTask parts[] = {derive_task(explain_time, layer), derive_task(derive_call_groups, layer),
                          derive_task(derive_span_summaries, layer), derive_task(derive_totals, layer),
                          derive_task(derive_gaps, layer)};
    Index strings = interner_count(&layer->strings);
    Pool *pool = pool_start((int)smaller(threads, COUNT_OF(parts)));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        pool_submit(pool, &parts[i].task);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        pool_wait(pool, &parts[i].task);
    pool_stop(pool);
    assert(strings == interner_count(&layer->strings));
    (void)strings;
    layer->has_totals = true;
}
