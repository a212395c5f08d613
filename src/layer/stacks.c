#include "layer/stacks.h"

#include <assert.h>

Index layer_frame(Layer *layer, Frame frame) {
    Index index = intern(&layer->frame_keys, KEY(frame));
    if (index == layer->frames.count)
        PUSH(layer->frames, frame);
    return index;
}

Index layer_stack(Layer *layer, const Index *frames, Index count) {
    Index index = intern(&layer->stacks, (Text){(const char *)frames, count * sizeof *frames});
    if (index == layer->stack_openings.count)
        PUSH(layer->stack_openings, 0);
    return index;
}

Index layer_metric(Layer *layer, Text name, Text unit) {
    Metric metric = {.name = layer_string(layer, name)};
    metric.unit = layer_string(layer, unit);
    Index index = intern(&layer->metric_keys, KEY(metric.name));
    if (index == layer->metrics.count)
        PUSH(layer->metrics, metric);
    return index;
}

void layer_weigh(Layer *layer, Index metric, Index track, Index stack, int64_t amount) {
    assert(metric < layer->metrics.count && track < layer->tracks.count && stack < layer->stack_openings.count);
    Index key[] = {metric, track, stack}, index = intern(&layer->weight_keys, KEY(key));
    if (index == layer->weights.count)
        PUSH(layer->weights, (Weight){0, metric, track, stack});
    int64_t *total = &layer->weights.items[index].amount;
    if (__builtin_add_overflow(*total, amount, total) || *total == NO_NUMBER)
        *total = amount > 0 ? INT64_MAX : -INT64_MAX;
}

static Index copy_frame(const StackCopier *copier, Frame frame) {
    frame.module = layer_string(copier->to, layer_text(copier->from, frame.module));
    frame.symbol = layer_string(copier->to, layer_text(copier->from, frame.symbol));
    frame.file = layer_string(copier->to, layer_text(copier->from, frame.file));
    return layer_frame(copier->to, frame);
}

Index copy_stack(StackCopier *copier, Index stack) {
    while (copier->copies.count <= stack)
        PUSH(copier->copies, NO_INDEX);
    if (copier->copies.items[stack] == NO_INDEX) {
        FrameList frames = {0};
        for (Index i = 0; i < stack_depth(copier->from, stack); i++)
            PUSH(frames, copy_frame(copier, copier->from->frames.items[stack_frame(copier->from, stack, i)]));
        copier->copies.items[stack] = layer_stack(copier->to, frames.items, frames.count);
        free(frames.items);
    }
    return copier->copies.items[stack];
}

Index stack_depth(const Layer *layer, Index stack) {
    return (Index)(interner_key(&layer->stacks, stack).length / sizeof(Index));
}

Index stack_frame(const Layer *layer, Index stack, Index position) {
    Index frame;
    memcpy(&frame, interner_key(&layer->stacks, stack).bytes + position * sizeof frame, sizeof frame);
    return frame;
}

Index stack_leaf(const Layer *layer, Index stack) {
    Index opening = layer->stack_openings.items[stack];
    return opening < stack_depth(layer, stack) ? stack_frame(layer, stack, opening) : NO_INDEX;
}
