#include "layer/walker.h"

#include <inttypes.h>

#include "layer/stacks.h"

typedef struct {
    Walker walker;
    Index *functions; /* By the StringId of a symbol. */
    Buffer location;
} Numbering;

static Index function_named(Numbering *numbering, StringId symbol) {
    Index *known = &numbering->functions[symbol];
    if (*known == NO_INDEX)
        *known = intern(&numbering->walker.names, layer_text(numbering->walker.layer, symbol));
    return *known;
}

/* As frames.name has it. */
static Index function_of_frame(Numbering *numbering, const Frame *frame) {
    if (frame->symbol)
        return function_named(numbering, frame->symbol);
    numbering->location.length = 0;
    buffer_add(&numbering->location, layer_text(numbering->walker.layer, frame->module));
    buffer_printf(&numbering->location, "%s0x%" PRIx64, frame->module ? "+" : "", frame->address);
    return intern(&numbering->walker.names, buffer_text(&numbering->location));
}

Walker walker_of(const Layer *layer) {
    Numbering numbering = {.walker.layer = layer, .functions = allocate_indexes(string_id_count(layer))};
    Walker *walker = &numbering.walker;
    Index *first = walker->first_site = allocate(layer->frames.count + 1, sizeof *first);
    for (Index i = 0; i < layer->inlined_callers.count; i++)
        first[layer->inlined_callers.items[i].frame + 1]++;
    PUSH(walker->sites, (Site){.function = intern(&walker->names, TEXT("<no stack>"))});
    first[0] = walker->sites.count;
    for (Index i = 0; i < layer->frames.count; i++) {
        const Frame *frame = &layer->frames.items[i];
        Site site = {function_of_frame(&numbering, frame), frame->module, frame->file, frame->line};
        first[i + 1] += first[i] + 1;
        while (walker->sites.count < first[i + 1])
            PUSH(walker->sites, site);
    }
    for (Index i = 0; i < layer->inlined_callers.count; i++) {
        const InlinedCaller *caller = &layer->inlined_callers.items[i];
        if (caller->depth >= first[caller->frame + 1] - first[caller->frame])
            continue;
        Site *site = &walker->sites.items[first[caller->frame + 1] - 1 - caller->depth];
        *site = (Site){function_named(&numbering, caller->symbol), site->module, caller->file, caller->line};
    }
    free(numbering.functions);
    buffer_free(&numbering.location);
    return *walker;
}

void walker_free(Walker *walker) {
    interner_free(&walker->names);
    free(walker->sites.items);
    free(walker->first_site);
    free(walker->path.items);
}

StackCursor cursor_on(const Walker *walker, Index stack) {
    Index frames = stack_depth(walker->layer, stack) - walker->layer->stack_openings.items[stack];
    return (StackCursor){stack, frames, 0, !frames};
}

Index cursor_step(const Walker *walker, StackCursor *cursor) {
    if (cursor->site == cursor->sites_end) {
        if (!cursor->frames_left)
            return NO_INDEX;
        Index opening = walker->layer->stack_openings.items[cursor->stack];
        Index frame = stack_frame(walker->layer, cursor->stack, opening + --cursor->frames_left);
        cursor->site = walker->first_site[frame];
        cursor->sites_end = walker->first_site[frame + 1];
    }
    return cursor->site++;
}

void walk_stack(Walker *walker, Index stack) {
    StackCursor cursor = cursor_on(walker, stack);
    walker->path.count = 0;
    for (Index site; (site = cursor_step(walker, &cursor)) != NO_INDEX;)
        PUSH(walker->path, site);
}
