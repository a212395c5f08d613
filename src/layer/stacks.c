#include "layer/stacks.h"

#include <assert.h>
#include <xxhash.h>

Index layer_frame(Layer *layer, Frame frame) {
    if (!frame.symbol && !frame.has_address)
        frame.symbol = layer_string(layer, TEXT("<unresolved>"));
    Index index = intern(&layer->frame_keys, KEY(frame));
    if (index == layer->frames.count)
        PUSH(layer->frames, frame);
    return index;
}

Index layer_inlined_frame(Layer *layer, Frame frame, InlinedCaller *callers, Index count) {
    for (Index i = 0; i < count; i++)
        callers[i].frame = 0;
    frame.inlining = count ? (uint32_t)XXH3_64bits(callers, count * sizeof *callers) : 0;
    Index known = layer->frames.count, index = layer_frame(layer, frame);
    for (Index i = 0; index == known && i < count; i++) {
        callers[i].frame = index;
        PUSH(layer->inlined_callers, callers[i]);
    }
    return index;
}

/* A caller is stored by its symbol, so one that has none becomes a frame of its own. */
void add_inlined_functions(Layer *layer, const Frame *functions, Index count, FrameList *frames) {
    VECTOR(InlinedCaller) callers = {0};
    for (Index next = 0; next < count; callers.count = 0) {
        Frame frame = functions[next++];
        frame.module = functions[count - 1].module;
        for (; next < count && functions[next].symbol; next++)
            PUSH(callers, (InlinedCaller){0, callers.count + 1, functions[next].symbol, functions[next].file,
                                          functions[next].line});
        PUSH(*frames, layer_inlined_frame(layer, frame, callers.items, callers.count));
    }
    free(callers.items);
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

Index layer_weigh(Layer *layer, Index metric, Index track, Index stack, int64_t amount) {
    assert(metric < layer->metrics.count && track < layer->tracks.count && stack < layer->stack_openings.count);
    Index key[] = {metric, track, stack}, index = intern(&layer->weight_keys, KEY(key));
    if (index == layer->weights.count)
        PUSH(layer->weights, (Weight){0, metric, track, stack});
    add_to(&layer->weights.items[index].amount, amount);
    add_to(&layer->metrics.items[metric].magnitude, llabs(amount));
    return index;
}

void add_untimed_samples(Layer *layer, const Weight *weight, int64_t count) {
    if (count)
        PUSH(layer->samples, (Sample){NO_NUMBER, count, weight->track, weight->stack, .processor = -1});
}

bool metric_has_room(const Layer *layer, Index metric, int64_t amount) {
    return amount != NO_NUMBER && llabs(amount) <= INT64_MAX - layer->metrics.items[metric].magnitude;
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
        for (Text rules = buffer_text(&copier->from->rules); rules.length;) {
            char *rule = copy_text(text_take_word(&rules));
            layer_used_rule(copier->to, rule);
            free(rule);
        }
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
