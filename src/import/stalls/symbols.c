#include "import/stalls/symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "import/stalls/symbolizer.h"
#include "layer/stacks.h"

enum { OPENING_SEARCH = 10, EXECUTABLE_HEAD_BYTES = 1 << 20 };

/* Some builds print a library's frames as bare offsets, far below those of their own code. */
enum { LOWEST_OWN_ADDRESS = 0x400000, HIGHEST_LIBRARY_OFFSET = 0xfffff };

static const Frame *frame_at(const Layer *layer, Index stack, Index position) {
    return &layer->frames.items[stack_frame(layer, stack, position)];
}

static bool is_library_offset(const Layer *layer, Index stack, const Frame *frame) {
    return frame->has_address && !frame->module && frame->address <= HIGHEST_LIBRARY_OFFSET &&
           frame_at(layer, stack, 0)->address >= LOWEST_OWN_ADDRESS;
}

static bool is_in_c_library(const Layer *layer, const Frame *frame, uint64_t threshold) {
    Text module = layer_text(layer, frame->module);
    return frame->address >= threshold || text_starts(module, "libc.") || text_starts(module, "libc-") ||
           text_starts(module, "libpthread");
}

/* The place of the signal trampoline, which lies in the C library, going by addresses alone; or 0. */
static Index find_trampoline(const Layer *layer, Index stack, uint64_t threshold) {
    Index depth = (Index)smaller(stack_depth(layer, stack), OPENING_SEARCH);
    if (!depth || frame_at(layer, stack, 0)->address >= threshold)
        return 0;
    for (Index i = 1; i < depth; i++)
        if (is_in_c_library(layer, frame_at(layer, stack, i), threshold))
            return i;
    for (Index i = 1; i < depth; i++)
        if (is_library_offset(layer, stack, frame_at(layer, stack, i)))
            return i;
    return 0;
}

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
                                        : frame->address < threshold && !is_library_offset(layer, stack, frame);
            if (is_own && !seen_frame[index] && !frame->symbol)
                PUSH(frames, index);
            *any_bare |= !frame->module && !frame->symbol;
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

bool is_detector(Text symbol) {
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

/* A stack opens with the detector's frames, and then the signal trampoline. */
static Index find_opening(const Layer *layer, Index stack, const bool *in_detector, uint64_t threshold) {
    Index depth = stack_depth(layer, stack), by_symbols = 0;
    for (Index i = 0; i < depth && i < OPENING_SEARCH; i++)
        by_symbols = in_detector[stack_frame(layer, stack, i)] ? i + 1 : by_symbols;
    Index trampoline = by_symbols ? by_symbols : find_trampoline(layer, stack, threshold);
    return trampoline ? (Index)smaller(trampoline + 1, depth) : 0;
}

/* A trampoline at a bare offset may have been looked up in the executable, where it never was. */
static void unname_trampolines(Layer *layer, const bool *in_detector) {
    bool *is_trampoline = allocate(layer->frames.count, 1);
    for (Index stack = 0; stack < layer->stack_openings.count; stack++) {
        Index opening = layer->stack_openings.items[stack];
        Index index = opening ? stack_frame(layer, stack, opening - 1) : NO_INDEX;
        if (index == NO_INDEX || in_detector[index] || !layer->frames.items[index].has_address)
            continue;
        is_trampoline[index] = true;
        layer->frames.items[index].symbol = layer->frames.items[index].file = layer->frames.items[index].line = 0;
    }
    Index kept = 0;
    for (Index i = 0; i < layer->inlined_callers.count; i++)
        if (!is_trampoline[layer->inlined_callers.items[i].frame])
            layer->inlined_callers.items[kept++] = layer->inlined_callers.items[i];
    layer->inlined_callers.count = kept;
    free(is_trampoline);
}

bool resolve_stalls(Layer *layer, const ReadOptions *options, const Interner *build_ids, Error *error) {
    if (options->executable && !symbolize_layer(layer, options, build_ids, error))
        return false;
    bool *in_detector = find_detector_frames(layer);
    for (Index i = 0; i < layer->stall_reports.count && options->address_threshold; i++) {
        Index stack = layer->stall_reports.items[i].stack;
        layer->stack_openings.items[stack] = find_opening(layer, stack, in_detector, options->address_threshold);
    }
    if (options->executable)
        unname_trampolines(layer, in_detector);
    free(in_detector);
    return true;
}
