#include "import/stalls/decoded.h"

#include "import/stalls/symbolizer.h"
#include "import/stalls/symbols.h"

#define INLINED_MARK "(inlined by) "

static bool read_function(Layer *layer, Text text, InlinedCaller *found) {
    text = text_trim(text_before(text, text_find(text, " (discriminator")));
    Text place = text_take_last_word(&text), function = text;
    Text line = text_from(text_from(place, text_find_last_byte(place, ':')), 1);
    if (!(text_take_digits(&line).length || text_take(&line, "?")) || line.length)
        return false;
    if (text_is(text_trim(text), "??"))
        return true;
    if (!text_is(text_take_last_word(&function), "at") || !(function = text_trim(function)).length)
        return false;
    found->symbol = text_is(function, "??") ? 0 : layer_string(layer, function);
    read_location(layer, place, &found->file, &found->line);
    return true;
}

/* Takes "{path} 0x1f: ", and whatever a log collector put before it. Only a library is a module. */
static void take_address(Layer *layer, Text *line, Frame *frame) {
    size_t end = text_find(*line, "} 0x");
    Text path = text_before(*line, end), rest = text_from(text_from(*line, end), strlen("} "));
    frame->has_address = end != NOT_FOUND && parse_unsigned(text_take_until(&rest, ':'), &frame->address);
    if (!frame->has_address)
        return;
    Text module = text_base_name(text_from(text_from(path, text_find_last_byte(path, '{')), 1));
    frame->module = text_contains(module, ".so") ? layer_string(layer, module) : 0;
    *line = rest;
}

bool decoded_add_line(Decoded *decoded, Layer *layer, Text line) {
    InlinedCaller found = {.frame = decoded->frames.count - 1, .depth = 1};
    size_t mark = text_find(line, INLINED_MARK);
    if (mark != NOT_FOUND) {
        if (!decoded->frames.count || !read_function(layer, text_from(line, mark + strlen(INLINED_MARK)), &found))
            return false;
        if (decoded->callers.count && LAST(decoded->callers).frame == found.frame)
            found.depth = LAST(decoded->callers).depth + 1;
        if (found.symbol)
            PUSH(decoded->callers, found);
        return true;
    }
    Frame frame = {0};
    take_address(layer, &line, &frame);
    if (!read_function(layer, line, &found) && !frame.has_address)
        return false;
    frame.symbol = found.symbol;
    frame.file = found.file;
    frame.line = found.line;
    PUSH(decoded->frames, frame);
    return true;
}

/* After bare addresses, a line such as "error at a.cc:3" is more likely some other message. */
static bool belongs_to(const Decoded *decoded, const Layer *layer, const FrameList *frames) {
    if (!decoded->frames.count || !frames->count)
        return decoded->frames.count;
    return (decoded->frames.count == frames->count && frames->count > 1) ||
           (decoded->frames.count <= frames->count && is_detector(layer_text(layer, decoded->frames.items[0].symbol)));
}

void decoded_apply(Decoded *decoded, Layer *layer, FrameList *frames) {
    Index count = belongs_to(decoded, layer, frames) ? decoded->frames.count : 0;
    for (Index i = 0, first = 0, end = 0; i < count; i++, first = end) {
        Frame frame = decoded->frames.items[i];
        if (i < frames->count) {
            const Frame *logged = &layer->frames.items[frames->items[i]];
            frame = (Frame){logged->address, true, frame.line, logged->module, frame.symbol, frame.file, 0};
        } else {
            PUSH(*frames, 0);
        }
        while (end < decoded->callers.count && decoded->callers.items[end].frame == i)
            end++;
        frames->items[i] =
            layer_inlined_frame(layer, frame, end > first ? decoded->callers.items + first : NULL, end - first);
    }
    decoded->frames.count = decoded->callers.count = 0;
}

void decoded_free(Decoded *decoded) {
    free(decoded->frames.items);
    free(decoded->callers.items);
}
