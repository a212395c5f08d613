#include "import/perf/lines.h"

#define SIDE_RECORD "PERF_RECORD_"
#define INLINED "(inlined)"

static bool is_number(Text word) {
    return text_take_digits(&word).length && !word.length;
}

static bool take_id(Text *word) {
    text_take(word, "-");
    return text_take_digits(word).length;
}

static bool is_ids(Text word) {
    return take_id(&word) && (!text_take(&word, "/") || take_id(&word)) && !word.length;
}

static bool is_cpu(Text word) {
    return text_take(&word, "[") && take_id(&word) && text_is(word, "]");
}

static bool is_time(Text word) {
    size_t decimals = text_take_digits(&word).length && text_take(&word, ".") ? text_take_digits(&word).length : 0;
    return (decimals == 6 || decimals == 9) && text_is(word, ":");
}

static bool is_event(Text word) {
    return word.length > 1 && text_ends(word, ":");
}

static Text without_colon(Text word) {
    return text_before(word, word.length - text_ends(word, ":"));
}

/* A COMM can hold anything, numbers too, so the leftmost place that fits is taken. */
static bool parse_timed_opening(Text line, Opening *opening) {
    for (Text after = line, ids; (ids = text_take_word(&after)).length;) {
        if (!is_ids(ids))
            continue;
        Text rest = after, word = text_take_word(&rest);
        *opening = (Opening){.comm = text_trim(text_before(line, (size_t)(ids.bytes - line.bytes))), .ids = ids};
        if (is_cpu(word)) {
            opening->cpu = text_inside(word, "[", "]");
            word = text_take_word(&rest);
        }
        if (!is_time(word))
            continue;
        opening->time = without_colon(word);
        word = text_take_word(&rest);
        if (is_number(word)) {
            opening->period = word;
            word = text_take_word(&rest);
        }
        opening->event = without_colon(word);
        opening->rest = text_trim(rest);
        return is_event(word) || text_starts(word, SIDE_RECORD);
    }
    return false;
}

static bool parse_untimed_opening(Text line, Opening *opening) {
    Text event = text_take_last_word(&line);
    if (!is_event(event) || is_time(event))
        return false;
    *opening = (Opening){.event = without_colon(event), .ids = text_take_last_word(&line)};
    if (is_cpu(opening->ids)) {
        opening->cpu = text_inside(opening->ids, "[", "]");
        opening->ids = text_take_last_word(&line);
    }
    opening->comm = text_trim(line);
    /* After a time, that number is the period of a line that has no id. */
    return is_ids(opening->ids) && opening->comm.length && !is_time(text_take_last_word(&line));
}

LineKind classify_line(LineState *state, Text line, Opening *opening) {
    Text trimmed = text_trim(line);
    if (!trimmed.length)
        return LINE_BLANK;
    if (text_is(trimmed, "# ========"))
        state->in_header = !state->in_header;
    bool is_comment = state->in_header || text_is(trimmed, "#") || text_starts(trimmed, "# ");
    if (parse_timed_opening(trimmed, opening) || (!is_comment && parse_untimed_opening(trimmed, opening))) {
        state->in_header = false;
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
    Text path = text_inside(text_from(rest, open), "(", ")");
    path.length -= text_ends(path, " (deleted)") ? strlen(" (deleted)") : 0;
    frame->module = frame->is_inlined ? NO_TEXT : if_known(text_base_name(path));
    return true;
}

bool parse_source_line(Text line, SourceLine *source) {
    Text rest = text_trim(line);
    if (!is_space(line.bytes[0]) || line.bytes[0] == '\t')
        return false;
    *source = (SourceLine){.is_inlined = text_ends(rest, " " INLINED)};
    rest = text_trim_end(text_before(rest, rest.length - (source->is_inlined ? strlen(INLINED) : 0)));
    size_t colon = text_find_last_byte(rest, ':'), bracket = text_find_last_byte(rest, '[');
    /* perf indents these by two spaces, and a frame by more. */
    FrameLine frame;
    if (!(text_starts(line, "  ") && !is_space(line.bytes[2])) && parse_frame_line(line, &frame))
        return false;
    uint64_t number;
    if (bracket != NOT_FOUND && text_ends(rest, "]"))
        return parse_hexadecimal(text_inside(text_from(rest, bracket), "[", "]"), &number);
    if (colon == NOT_FOUND || !parse_unsigned(text_from(rest, colon + 1), &number))
        return text_is(rest, "??:?");
    source->file = colon && !text_starts(rest, "??:") ? text_before(rest, colon) : NO_TEXT;
    source->line = number <= UINT32_MAX ? (uint32_t)number : 0;
    return true;
}

static bool is_whole_frame(Text line) {
    FrameLine frame;
    return parse_frame_line(line, &frame) && frame.is_whole;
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
        if (kind == LINE_OTHER ? is_whole_frame(line)
                               : kind == LINE_OPENING && (is_whole_frame(opening.rest) ||
                                                          (opening.cpu.length && text_contains(opening.event, ":"))))
            return SURELY;
        seen += seen || kind == LINE_OPENING;
    }
    return SURELY_NOT;
}

bool has_perf_frames(Text head) {
    enum { SHORTEST_ADDRESS = 3 };
    int frames = 0;
    while (head.length && frames < 2) {
        Text line = text_trim_end(text_take_until(&head, '\n'));
        size_t open = find_final_parentheses(line);
        if (open == NOT_FOUND ||
            !(text_starts(text_from(line, open), "(/") || text_starts(text_from(line, open), "([")))
            continue;
        uint64_t address;
        Text word = text_take_word(&line);
        while (word.length && (word.length < SHORTEST_ADDRESS || !parse_hexadecimal(word, &address)))
            word = text_take_word(&line);
        frames += word.length > 0;
    }
    return frames == 2;
}
