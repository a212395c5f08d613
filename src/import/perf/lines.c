#include "import/perf/lines.h"

#include "import/perf/events.h"

#define INLINED "(inlined)"

/* perf pads an address to this many columns. */
enum { ADDRESS_WIDTH = 16 };

/* With no time, a number and a word with a colon could as well be part of a symbol, or of a sentence. */
static bool is_credible(Text line, const Opening *opening) {
    return line.bytes[0] != '\t' && (opening->cpu.length || opening->period.length || !opening->rest.length ||
                                     is_tracepoint(opening->event) || text_contains(opening->ids, "/") ||
                                     text_starts(opening->event, SIDE_RECORD) || parse_rest(opening).frame.length);
}

LineKind classify_line(LineState *state, Text line, Opening *opening) {
    Text trimmed = text_trim(line);
    if (!trimmed.length)
        return LINE_BLANK;
    if (text_is(trimmed, "# ========"))
        state->in_header = !state->in_header;
    bool is_comment = state->in_header || text_is(trimmed, "#") || text_starts(trimmed, "# ");
    if (parse_opening(line, opening) && (opening->seconds.length || (!is_comment && is_credible(line, opening)))) {
        state->in_header = false;
        /* -F +metric repeats the start of a sample's line. */
        if (text_is(opening->event, "metric") && opening->event.bytes[-1] == '\t')
            return LINE_METRIC;
        return text_starts(opening->event, SIDE_RECORD) ? LINE_SIDE_RECORD : LINE_OPENING;
    }
    return text_starts(trimmed, SIDE_RECORD)         ? LINE_SIDE_RECORD
           : is_comment || text_starts(trimmed, "#") ? LINE_COMMENT
                                                     : LINE_OTHER;
}

/* Where the balanced parentheses that end the text open, if a blank comes before them; or NOT_FOUND. */
static size_t find_final_parentheses(Text text) {
    size_t depth = 0;
    for (size_t at = text_ends(text, ")") ? text.length : 0; at-- > 1;) {
        depth += text.bytes[at] == ')';
        if (text.bytes[at] == '(' && --depth == 0)
            return is_space(text.bytes[at - 1]) ? at : NOT_FOUND;
    }
    return NOT_FOUND;
}

static Text if_known(Text name) {
    return name.length && !text_is(name, "[unknown]") ? name : NO_TEXT;
}

static Text without_offset(Text symbol) {
    size_t plus = text_find_last_byte(symbol, '+');
    Text digits = plus == NOT_FOUND ? NO_TEXT : text_from(symbol, plus);
    uint64_t offset;
    return text_take(&digits, "+0x") && parse_hexadecimal(digits, &offset) ? text_before(symbol, plus) : symbol;
}

bool parse_frame_line(Text line, FrameLine *frame) {
    Text rest = text_trim_end(line);
    *frame = (FrameLine){0};
    if (!parse_hexadecimal(text_take_word(&rest), &frame->address))
        return false;
    size_t open = find_final_parentheses(rest);
    frame->symbol = if_known(without_offset(text_trim(text_before(rest, open))));
    frame->is_whole = open != NOT_FOUND;
    if (!frame->is_whole) /* Without an indent, it may as well be a sentence that starts with "add". */
        return is_space(line.bytes[0]);
    frame->is_inlined = text_is(text_from(rest, open), INLINED);
    Text module = text_inside(text_from(rest, open), "(", ")");
    Text path = text_contains(module, "+0x") ? without_offset(module) : module;
    frame->has_module_offset = path.length < module.length;
    path.length -= text_ends(path, " (deleted)") ? strlen(" (deleted)") : 0;
    frame->module = frame->is_inlined ? NO_TEXT : if_known(text_base_name(path));
    return true;
}

static bool is_whole_frame(Text line) {
    FrameLine frame;
    return parse_frame_line(line, &frame) && frame.is_whole;
}

/* FILE:LINE or MODULE[ADDRESS]. */
static bool parse_place(Text place, SourceLine *source) {
    uint64_t number;
    if (text_ends(place, "]"))
        return parse_hexadecimal(text_inside(text_from(place, text_find_last_byte(place, '[')), "[", "]"), &number);
    size_t colon = text_find_last_byte(place, ':');
    if (colon == NOT_FOUND || !parse_unsigned(text_from(place, colon + 1), &number))
        return text_is(place, "??:?");
    source->file = colon && !text_starts(place, "??:") ? text_before(place, colon) : NO_TEXT;
    source->line = number <= UINT32_MAX ? (uint32_t)number : 0;
    return true;
}

bool parse_source_line(Text line, SourceLine *source) {
    if (!is_space(line.bytes[0]) || line.bytes[0] == '\t')
        return false;
    /* perf indents these by two spaces, and a frame by more. */
    FrameLine frame;
    if (parse_frame_line(line, &frame) &&
        (!text_starts(line, "  ") || is_space(line.bytes[2]) || (frame.is_whole && !frame.is_inlined)))
        return false;
    *source = (SourceLine){0};
    /* A file's name can have blanks, and without -g the sample's last fields follow. */
    Text all = text_trim(line), rest = all;
    for (Text word; (word = text_take_word(&rest)).length;)
        if (text_contains(word, text_ends(word, "]") ? "[" : ":") &&
            parse_place(text_before(all, all.length - rest.length), source)) {
            source->is_inlined = text_ends(rest, INLINED);
            source->has_other_fields = rest.length && !text_is(text_trim_start(rest), INLINED);
            return true;
        }
    return false;
}

bool is_field_line(Text line) {
    Text rest = line, word = text_take_word(&rest);
    uint64_t address;
    if (text_starts(word, "ABI:")) /* Registers. */
        return true;
    if (text_ends(text_trim_end(line), ")") || !parse_hexadecimal(word, &address))
        return false;
    /* An instruction of +brstackinsn, or an argument of simpleperf's "tracing data"; or else +phys_addr. */
    return line.bytes[0] == '\t' ? text_starts(rest, "\t") || text_starts(rest, " : ")
                                 : line.length - rest.length == ADDRESS_WIDTH;
}

/* The frame that ends the text, whose module opens at `open`. A symbol can have blanks and numbers of its own, so the
 * address is known by its width, or by coming first. */
static Text frame_ending(Text text, size_t open) {
    enum { LONG_ADDRESS = 12 };
    for (Text before = text_before(text, open), word; (word = text_take_last_word(&before)).length;) {
        before = text_trim_end(before);
        uint64_t address;
        if ((!before.length || word.length >= LONG_ADDRESS || field_width(before, word) > ADDRESS_WIDTH) &&
            parse_hexadecimal(word, &address))
            return text_from(text, (size_t)(word.bytes - text.bytes));
    }
    return NO_TEXT;
}

static bool opens_module(Text text) {
    return text_starts(text, "(/") || text_starts(text, "([");
}

/* Other fields have parentheses too, so among them a module must look like one. */
static Text find_last_frame(Text text) {
    enum { MOST_TRIES = 200 }; /* Each can scan the whole line. */
    int tries = 0;
    for (Text upto = text; upto.length && tries < MOST_TRIES; upto = text_trim_end(upto)) {
        size_t open = find_final_parentheses(upto);
        if (opens_module(text_from(upto, open)))
            return frame_ending(upto, open);
        tries += text_ends(text_take_last_word(&upto), ")");
    }
    return is_whole_frame(text) ? text_trim_start(text) : NO_TEXT;
}

/* Before the frame come flags, arguments, a data address with its own symbol and module, its source and weights. After
 * it come registers, branches, the instruction, the physical address, page sizes and IPC. */
Rest parse_rest(const Opening *opening) {
    Text all = opening->rest, after = all, first = text_take_word(&after);
    if (!first.length)
        return (Rest){0};
    Text frame = find_last_frame(all);
    Text before = frame.length ? text_trim_end(text_before(all, (size_t)(frame.bytes - all.bytes))) : all;
    if (frame.length && text_ends(before, " =>")) /* That was a branch's target. */
        frame = find_last_frame(text_trim_end(text_before(before, before.length - strlen("=>"))));
    bool is_all = frame.bytes == first.bytes && frame.length == first.length + after.length;
    /* A fault's data address looks like a frame, but starts one column sooner. */
    if (is_all && all.length - after.length == ADDRESS_WIDTH + 1 && text_contains(opening->event, "faults"))
        return (Rest){.has_other_fields = true, .is_unusual = true};
    if (is_all)
        return (Rest){.frame = frame};
    bool has_more = frame.length && frame.bytes + frame.length < all.bytes + all.length;
    return (Rest){frame, has_more || !is_tracepoint(opening->event), frame.length || is_whole_frame(all)};
}

/* Without frames, a tracepoint or an event with modifiers will do, unless its frame is there and cannot be read. */
static bool is_sure_sample(const Opening *opening) {
    Rest rest = parse_rest(opening);
    return rest.frame.length || (opening->cpu.length && text_contains(opening->event, ":") && !rest.has_other_fields);
}

Certainty perf_recognizes(Input *input) {
    enum { LINES_TO_JUDGE_BY = 20 };
    LineState state = {0};
    size_t offset = 0;
    Text line;
    for (int seen = 0; seen < LINES_TO_JUDGE_BY && input_peek_line(input, &offset, &line);) {
        Opening opening;
        LineKind kind = classify_line(&state, line, &opening);
        if (kind == LINE_OTHER && !seen)
            return SURELY_NOT;
        if (kind == LINE_OTHER ? is_whole_frame(line) : kind == LINE_OPENING && is_sure_sample(&opening))
            return SURELY;
        seen += seen || kind == LINE_OPENING;
    }
    return SURELY_NOT;
}

/* A padded address after a tab or a colon, or any address on a line that ends in a module. */
static bool has_address(Text line) {
    enum { SHORTEST_ADDRESS = 3 };
    bool has_module = opens_module(text_from(line, find_final_parentheses(line)));
    Text before = text_before(line, 0);
    for (Text rest = line, word; (word = text_take_word(&rest)).length; before = word) {
        size_t width = field_width(before, word);
        bool is_padded = before.length ? text_ends(before, ":") && width == ADDRESS_WIDTH + 2
                                       : line.bytes[0] == '\t' && width == ADDRESS_WIDTH + 1;
        uint64_t address;
        if ((has_module || is_padded) && word.length >= SHORTEST_ADDRESS && parse_hexadecimal(word, &address))
            return true;
    }
    return false;
}

bool has_perf_frames(Text head) {
    int found = 0;
    while (head.length && found < 2) {
        Text line = text_trim_end(text_take_until(&head, '\n'));
        Opening opening;
        found += has_address(line) || (parse_opening(line, &opening) && opening.seconds.length &&
                                       (opening.period.length || is_tracepoint(opening.event)));
    }
    return found == 2;
}
