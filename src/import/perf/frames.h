/* Turns the frame lines of one sample after another into stacks. */
#ifndef TSDB_IMPORT_PERF_FRAMES_H
#define TSDB_IMPORT_PERF_FRAMES_H

#include <xxhash.h>

#include "import/perf/lines.h"
#include "layer/stacks.h"

typedef struct {
    XXH128_hash_t line; /* Stands in for the text, since it fits the processor's cache. */
    uint64_t address;
    Frame frame;
    Index stored; /* The frame's index once it has been stored as it stands; else NO_INDEX. */
    bool is_whole, is_inlined, is_chain;
} KnownFrame;

/* Zero-initialise all but `layer`. */
typedef struct {
    Layer *layer;
    /* Nearly every line has been seen before, and is looked up instead of being parsed. An Interner would cost two more
     * cache misses a line, which is a tenth of the import. */
    Index *known_by_hash;
    VECTOR(KnownFrame) known;
    VECTOR(struct Step {
        Index known;
        StringId file;
        uint32_t line;
        bool is_inlined;
    })
    steps; /* Of the open sample. */
    VECTOR(Frame) functions;
    FrameList frames;
} StackBuilder;

/* Each returns the frame that it added to the open sample, or NULL if the line is none. */
const KnownFrame *add_known_frame(StackBuilder *builder, Text line);
const KnownFrame *add_new_frame(StackBuilder *builder, Text line);

/* Applies to the last frame. */
void add_source(StackBuilder *builder, const SourceLine *source);

/* Makes `frames` of the steps. */
void resolve_frames(StackBuilder *builder);

/* Forgets the steps. */
void start_stack(StackBuilder *builder);
void stack_builder_free(StackBuilder *builder);

#endif
