#include "session/stall_loader.h"

#include <stdlib.h>

#include "layer/stacks.h"
#include "session/query.h"

typedef struct {
    Layer *layer;
    Interner *build_ids;
    bool with_symbols;
    Interner frame_ids, stack_ids;
    VECTOR(Index) frames, stacks; /* By the index of their id. */
    FrameList stack;
    int64_t stall_id;
} Loader;

static StringId symbolic(const Loader *loader, Query *row, int column) {
    return layer_string(loader->layer, loader->with_symbols ? query_text(row, column) : NO_TEXT);
}

static uint32_t line_of(const Loader *loader, Query *row, int column) {
    return loader->with_symbols ? (uint32_t)larger(0, query_integer(row, column)) : 0;
}

static Index frame_with_id(const Loader *loader, int64_t id) {
    Index index = interner_find(&loader->frame_ids, KEY(id));
    return index < loader->frames.count ? loader->frames.items[index] : NO_INDEX;
}

static void load_frame(Loader *loader, Query *row) {
    Frame frame = {.module = layer_string(loader->layer, query_text(row, 1)),
                   .symbol = symbolic(loader, row, 3),
                   .file = symbolic(loader, row, 4),
                   .line = line_of(loader, row, 5)};
    frame.has_address = parse_unsigned(query_text(row, 2), &frame.address);
    int64_t id = query_integer(row, 0);
    intern(&loader->frame_ids, KEY(id));
    PUSH(loader->frames, layer_frame(loader->layer, frame));
}

static void load_inlined_caller(Loader *loader, Query *row) {
    InlinedCaller caller = {frame_with_id(loader, query_integer(row, 0)), (Index)query_integer(row, 1),
                            symbolic(loader, row, 2), symbolic(loader, row, 3), line_of(loader, row, 4)};
    if (loader->with_symbols && caller.frame != NO_INDEX)
        PUSH(loader->layer->inlined_callers, caller);
}

static void load_stack(Loader *loader, Query *row) {
    int64_t id = query_integer(row, 0), frame_id;
    loader->stack.count = 0;
    for (Text ids = query_text(row, 1); parse_integer(text_take_until(&ids, ','), &frame_id);)
        if (frame_with_id(loader, frame_id) != NO_INDEX)
            PUSH(loader->stack, frame_with_id(loader, frame_id));
    intern(&loader->stack_ids, KEY(id));
    PUSH(loader->stacks, layer_stack(loader->layer, loader->stack.items, loader->stack.count));
}

static void load_report(Loader *loader, Query *row) {
    Layer *layer = loader->layer;
    int64_t stack_id = query_integer(row, 3);
    Index stack = interner_find(&loader->stack_ids, KEY(stack_id));
    if (stack >= loader->stacks.count)
        return;
    if (!layer->stalls.count || query_integer(row, 0) != loader->stall_id)
        PUSH(layer->stalls, (Stall){.start_ns = NO_NUMBER, .track = layer_track(layer, (Track){.kind = TRACK_THREAD})});
    loader->stall_id = query_integer(row, 0);
    LAST(layer->stalls).duration_ms = query_integer(row, 1);
    LAST(layer->stalls).reports++;
    PUSH(layer->stall_reports, (StallReport){.duration_ms = query_integer(row, 1),
                                             .weight_ms = query_integer(row, 2),
                                             .stall = layer->stalls.count - 1,
                                             .stack = loader->stacks.items[stack],
                                             .kernel_stack = NO_INDEX});
}

static void load_rate_limit(Loader *loader, Query *row) {
    NoteKind kind =
        text_is(query_text(row, 0), note_code(NOTE_RATE_LIMITED)) ? NOTE_RATE_LIMITED : NOTE_RATE_LIMIT_UNKNOWN;
    notes_add(&loader->layer->notes, kind, query_integer(row, 1), (Place){0}, NO_TEXT);
}

static void load_build_id(Loader *loader, Query *row) {
    intern(loader->build_ids, query_text(row, 0));
}

bool load_stalls(Session *session, int64_t layer_id, bool with_symbols, Layer *layer, Interner *build_ids,
                 Error *error) {
    static const struct {
        void (*load)(Loader *loader, Query *row);
        const char *sql;
    } parts[] = {
        {load_frame, "SELECT id, module, address, symbol, file, line FROM frames WHERE layer_id = ?1"},
        {load_inlined_caller, "SELECT frame_id, depth, symbol, file, line FROM inlined_callers WHERE layer_id = ?1"},
        {load_stack, "SELECT id, trim(frame_ids, '[]') FROM stacks WHERE layer_id = ?1"},
        {load_report,
         "SELECT stall_id, reported_ms, weight_ms, stack_id FROM stall_reports WHERE layer_id = ?1 ORDER BY stall_id, id"},
        {load_rate_limit, "SELECT code, count FROM import_notes WHERE layer_id = ?1 AND code GLOB 'rate_limit*'"},
        {load_build_id,
         "SELECT build.value FROM layers, json_each(metadata, '$.build_ids') build WHERE layers.id = ?1"},
    };
    Loader loader = {.layer = layer, .build_ids = build_ids, .with_symbols = with_symbols};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++) {
        Query rows = query_start(session, parts[i].sql, CELLS(cell_integer(layer_id)));
        while (query_next(&rows))
            parts[i].load(&loader, &rows);
        ok = query_finish(&rows, error);
    }
    interner_free(&loader.frame_ids);
    interner_free(&loader.stack_ids);
    free(loader.frames.items);
    free(loader.stacks.items);
    free(loader.stack.items);
    return ok;
}
