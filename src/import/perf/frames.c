#include "import/perf/frames.h"

enum { SLOTS = 1 << 18, MOST_REMEMBERED_LINES = SLOTS / 4 * 3 };

/* The slot that names the line's frame, or the free one where it belongs. */
static Index *find_slot(StackBuilder *builder, XXH128_hash_t line) {
    if (!builder->known_by_hash)
        builder->known_by_hash = allocate_indexes(SLOTS);
    for (size_t at = line.low64;; at++) {
        Index *slot = &builder->known_by_hash[at % SLOTS];
        if (*slot >= builder->known.count || !memcmp(&builder->known.items[*slot].line, &line, sizeof line))
            return slot;
    }
}

static const KnownFrame *add_step(StackBuilder *builder, Index known) {
    const KnownFrame *frame = &builder->known.items[known];
    PUSH(builder->steps, (struct Step){.known = known, .is_inlined = frame->is_inlined});
    return frame;
}

const KnownFrame *add_known_frame(StackBuilder *builder, Text line) {
    Index known = *find_slot(builder, XXH3_128bits(line.bytes, line.length));
    return known < builder->known.count ? add_step(builder, known) : NULL;
}

/* The symbols that a JIT compiler wrote down. */
static bool is_map_file(Text module) {
    return text_take(&module, "perf-") && text_take_digits(&module).length && text_is(module, ".map");
}

/* An address is kept only for want of a symbol, since it would make a new stack of nearly every sample. */
const KnownFrame *add_new_frame(StackBuilder *builder, Text line) {
    FrameLine parsed;
    if (!parse_frame_line(line, &parsed))
        return NULL;
    if (parsed.has_module_offset)
        layer_used_rule(builder->layer, "header");
    Frame frame = {.symbol = layer_string(builder->layer, parsed.symbol), .has_address = !parsed.symbol.bytes};
    frame.module = layer_string(builder->layer, parsed.module);
    frame.address = frame.has_address ? parsed.address : 0;
    XXH128_hash_t hash = XXH3_128bits(line.bytes, line.length);
    if (builder->known.count < MOST_REMEMBERED_LINES)
        *find_slot(builder, hash) = builder->known.count;
    PUSH(builder->known, (KnownFrame){hash, parsed.address, frame, NO_INDEX, parsed.is_whole, parsed.is_inlined,
                                      is_map_file(parsed.module) && text_contains(parsed.symbol, "->")});
    return add_step(builder, builder->known.count - 1);
}

void add_source(StackBuilder *builder, const SourceLine *source) {
    struct Step *step = &LAST(builder->steps);
    step->file = layer_string(builder->layer, source->file);
    step->line = source->line;
    step->is_inlined |= source->is_inlined;
}

/* "a->b->c" is three functions, outermost first. */
static void add_chain(StackBuilder *builder, Frame frame) {
    char *copy = copy_text(layer_text(builder->layer, frame.symbol));
    Text chain = text_of(copy);
    for (size_t at = chain.length; at-- > 0;) {
        bool is_arrow = text_starts(text_from(chain, at), "->");
        if (!is_arrow && at)
            continue;
        Text name = text_from(chain, is_arrow ? at + strlen("->") : 0);
        frame.symbol = name.length ? layer_string(builder->layer, name) : 0;
        PUSH(builder->functions, frame);
        chain.length = at;
    }
    free(copy);
}

void resolve_frames(StackBuilder *builder) {
    builder->frames.count = 0;
    for (Index i = 0; i < builder->steps.count; i++) {
        const struct Step *step = &builder->steps.items[i];
        KnownFrame *known = &builder->known.items[step->known];
        bool goes_on = step->is_inlined && i + 1 < builder->steps.count &&
                       builder->known.items[step[1].known].address == known->address;
        if (!goes_on && !builder->functions.count && !known->is_chain && !step->file && !step->line) {
            if (known->stored == NO_INDEX)
                known->stored = layer_frame(builder->layer, known->frame);
            PUSH(builder->frames, known->stored);
            continue;
        }
        Frame frame = known->frame;
        frame.file = step->file;
        frame.line = step->line;
        if (known->is_chain)
            add_chain(builder, frame);
        else
            PUSH(builder->functions, frame);
        if (goes_on)
            continue;
        add_inlined_functions(builder->layer, builder->functions.items, builder->functions.count, &builder->frames);
        builder->functions.count = 0;
    }
}

void start_stack(StackBuilder *builder) {
    builder->steps.count = 0;
    if (builder->known.count >= MOST_REMEMBERED_LINES) {
        free(builder->known_by_hash);
        builder->known_by_hash = NULL;
        builder->known.count = 0;
    }
}

void stack_builder_free(StackBuilder *builder) {
    free(builder->known_by_hash);
    free(builder->known.items);
    free(builder->steps.items);
    free(builder->functions.items);
    free(builder->frames.items);
}
