#include "derive/derive.h"

void derive_layer(Layer *layer) {
    if (layer->nesting.count != layer->intervals.count)
        derive_nesting(layer);
    else
        group_by_track(layer);
    if (layer->launches.count) {
        derive_attribution(layer);
        derive_forward_ops(layer);
    }
    derive_totals(layer);
}
