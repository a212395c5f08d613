#include "derive/derive.h"

#include <stdlib.h>

#include "derive/selection.h"

static bool is_explained(const Layer *layer, const Label *label) {
    (void)layer;
    return role_name(label->role);
}

void derive_events(Layer *layer) {
    if (layer->nesting.count != layer->intervals.count)
        derive_nesting(layer);
    else
        group_by_track(layer);
    if (layer->launches.count) {
        derive_attribution(layer);
        derive_forward_ops(layer);
        drop_recomputation(layer);
    }
    /* The links have served, and the totals need the room. */
    free(layer->call_correlations.items);
    free(layer->op_external_ids.items);
    memset(&layer->call_correlations, 0, sizeof layer->call_correlations);
    memset(&layer->op_external_ids, 0, sizeof layer->op_external_ids);
}

void derive_all_totals(Layer *layer) {
    if (layer->has_totals)
        return;
    derive_totals(layer);
    derive_weights(layer);
    derive_span_summaries(layer);
    derive_explanations(layer);
    layer->has_totals = true;
}

void derive_span_summaries(Layer *layer) {
    derive_coverage(layer);
    derive_launch_totals(layer);
    derive_collectives(layer);
}

void derive_explanations(Layer *layer) {
    derive_call_groups(layer);
    if (!layer->launches.count && !has_label(layer, is_explained))
        return;
    derive_code_totals(layer);
    derive_op_variants(layer);
    derive_gaps(layer);
    derive_waits(layer);
    derive_critical_path(layer);
}
