#include "import/stalls/symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "import/stalls/symbolizer.h"
#include "layer/stacks.h"

enum { OPENING_SEARCH = 10, EXECUTABLE_HEAD_BYTES = 1 << 20 };

/* The linker puts the build id among the first things in the file, as a note of type 3 from "GNU". */
static void find_build_id(Text head, Buffer *hex) {
    const Text note = {"\3\0\0\0GNU", 8};
    for (size_t at = 4; at + note.length < head.length; at += 4) {
        if (!text_equals(text_before(text_from(head, at), note.length), note))
            continue;
        Text id = text_before(text_from(head, at + note.length), (unsigned char)head.bytes[at - 4]);
        for (size_t i = 0; i < id.length; i++)
            buffer_printf(hex, "%02x", (unsigned char)id.bytes[i]);
        return;
    }
}

static bool read_build_id(const char *executable, Buffer *hex, Error *error) {
    char *head = allocate(EXECUTABLE_HEAD_BYTES, 1);
    int file = open(executable, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t length = file < 0 ? -1 : read(file, head, EXECUTABLE_HEAD_BYTES);
    bool ok = length >= 0 || fail(error, "cannot read the executable %s: %s", executable, strerror(errno));
    Text text = {head, ok ? (size_t)length : 0};
    if (ok && !text_starts(text, "\177ELF") && !text_starts(text, "\xcf\xfa\xed\xfe"))
        ok = fail(error, "%s is not an executable; give the server's own binary, with its debug information",
                  executable);
    find_build_id(text, hex);
    if (file >= 0)
        close(file);
    free(head);
    return ok;
}

static void compare_build_ids(Layer *layer, Text own, const Interner *logged) {
    for (Index i = 0; i < interner_count(logged); i++) {
        Text id = interner_key(logged, i);
        if (text_equals(id, text_before(own, id.length)))
            return;
    }
    if (!own.length || !interner_count(logged))
        return;
    Buffer detail = {0};
    buffer_printf(&detail, "its build id is %.*s, but the log's is %.*s", QUOTED(own), QUOTED(interner_key(logged, 0)));
    notes_add(&layer->notes, NOTE_WRONG_EXECUTABLE, 1, (Place){0}, buffer_text(&detail));
    buffer_free(&detail);
}

/* The frames of user stacks that can be the executable's. Sets *any_bare if any frame has no module. */
static FrameList frames_to_resolve(const Layer *layer, const ReadOptions *options, bool *any_bare) {
    bool *seen_stack = allocate(layer->stack_openings.count, 1), *seen_frame = allocate(layer->frames.count, 1);
    uint64_t threshold = options->address_threshold ? options->address_threshold : DEFAULT_ADDRESS_THRESHOLD;
    FrameList frames = {0};
    for (Index report = 0; report < layer->stall_reports.count; report++) {
        Index stack = layer->stall_reports.items[report].stack;
        for (Index i = 0; !seen_stack[stack] && i < stack_depth(layer, stack); i++) {
            Index index = stack_frame(layer, stack, i);
            const Frame *frame = &layer->frames.items[index];
            bool is_own = frame->module ? text_equals(layer_text(layer, frame->module),
                                                      text_base_name(text_of(options->executable)))
                                        : frame->address < threshold;
            if (is_own && !seen_frame[index])
                PUSH(frames, index);
            *any_bare |= !frame->module;
            seen_frame[index] = true;
        }
        seen_stack[stack] = true;
    }
    free(seen_stack);
    free(seen_frame);
    return frames;
}

static bool symbolize_layer(Layer *layer, const ReadOptions *options, const Interner *build_ids, Error *error) {
    Buffer text = {0};
    bool any_bare = false;
    FrameList frames = frames_to_resolve(layer, options, &any_bare);
    bool ok = read_build_id(options->executable, &text, error) &&
              (!frames.count || symbolize(layer, options->executable, &frames, error));
    if (ok) {
        compare_build_ids(layer, buffer_text(&text), build_ids);
        Index unresolved = 0;
        for (Index i = 0; i < frames.count; i++)
            unresolved += !layer->frames.items[frames.items[i]].symbol;
        text.length = 0;
        buffer_printf(&text, "most addresses resolve to nothing: %u of the %u that could be its own have a symbol",
                      frames.count - unresolved, frames.count);
        if (2 * unresolved > frames.count || (any_bare && !frames.count))
            notes_add(&layer->notes, NOTE_WRONG_EXECUTABLE, 1, (Place){0}, buffer_text(&text));
    }
    buffer_free(&text);
    free(frames.items);
    return ok;
}

static bool is_detector(Text symbol) {
    static const char *const names[] = {"cpu_stall_detector", "block_notifier", "print_with_backtrace",
                                        "backtrace_buffer", "seastar::backtrace<"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_contains(symbol, names[i]))
            return true;
    return false;
}

static bool *find_detector_frames(const Layer *layer) {
    bool *in_detector = allocate(layer->frames.count, 1);
    for (Index i = 0; i < layer->frames.count; i++)
        in_detector[i] = is_detector(layer_text(layer, layer->frames.items[i].symbol));
    for (Index i = 0; i < layer->inlined_callers.count; i++)
        in_detector[layer->inlined_callers.items[i].frame] |=
            is_detector(layer_text(layer, layer->inlined_callers.items[i].symbol));
    return in_detector;
}

static bool is_trampoline(const Layer *layer, const Frame *frame, uint64_t threshold) {
    Text module = layer_text(layer, frame->module);
    return frame->address >= threshold || text_starts(module, "libc.") || text_starts(module, "libc-") ||
           text_starts(module, "libpthread");
}

/* A stack opens with the detector's frames, and then the signal trampoline, which lies in the C library. */
static Index find_opening(const Layer *layer, Index stack, const bool *in_detector, uint64_t threshold) {
    Index depth = stack_depth(layer, stack), by_symbols = 0;
    const Frame *frames = layer->frames.items;
    for (Index i = 0; i < depth && i < OPENING_SEARCH; i++)
        by_symbols = in_detector[stack_frame(layer, stack, i)] ? i + 1 : by_symbols;
    if (by_symbols && by_symbols < depth) {
        const Frame *next = &frames[stack_frame(layer, stack, by_symbols)];
        Text symbol = layer_text(layer, next->symbol);
        return by_symbols + (is_trampoline(layer, next, threshold) || text_is(symbol, "__restore_rt") ||
                             (!symbol.length && !next->module));
    }
    if (by_symbols || !depth || frames[stack_frame(layer, stack, 0)].address >= threshold)
        return by_symbols;
    for (Index i = 1; i < depth && i < OPENING_SEARCH; i++)
        if (is_trampoline(layer, &frames[stack_frame(layer, stack, i)], threshold))
            return i + 1;
    return 0;
}

bool resolve_stalls(Layer *layer, const ReadOptions *options, const Interner *build_ids, Error *error) {
    if (options->executable && !symbolize_layer(layer, options, build_ids, error))
        return false;
    bool *in_detector = find_detector_frames(layer);
    for (Index i = 0; i < layer->stall_reports.count && options->address_threshold; i++) {
        Index stack = layer->stall_reports.items[i].stack;
        layer->stack_openings.items[stack] = find_opening(layer, stack, in_detector, options->address_threshold);
    }
    free(in_detector);
    return true;
}
