#include "layer/stacks.h"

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
