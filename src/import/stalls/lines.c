#include "import/stalls/lines.h"

#include <ctype.h>

#include "base/number.h"
#include "import/log_line.h"
#include "import/stalls/messages.h"

#define REPEAT_MARK "message repeated "

/* Past this a count is not believed, and the line stands for itself. */
enum { MOST_REPEATS = 10000 };

static void read_ahead(LogLines *lines) {
    Text line;
    lines->ahead.length = 0;
    lines->has_ahead = input_line(lines->input, &line);
    if (lines->has_ahead)
        buffer_add(&lines->ahead, plain_log_line(line, &lines->scratch));
}

/* Spares most lines the full test. Only digits can continue an address, and a time stamp soon has something else. */
static bool may_continue_frame(Text tail, Text next) {
    if (!text_starts(tail, "0x"))
        return tail.bytes[0] == '/' || tail.bytes[0] == '0' || text_contains(tail, "+0");
    size_t digits = 0;
    while (digits < next.length && isxdigit((unsigned char)next.bytes[digits]))
        digits++;
    return digits == next.length || is_space(next.bytes[digits]);
}

/* Whether `line` stops in the middle of a frame, and `next` has the rest of it and nothing but frames. */
static bool is_wrapped_in_frame(Text line, Text next, Buffer *scratch) {
    enum { LONGEST_FRAME = 512 };
    if (!line.length || !next.length || is_space(line.bytes[line.length - 1]) || is_space(next.bytes[0]) ||
        text_starts(next, "0x"))
        return false;
    line = text_from(line, line.length > LONGEST_FRAME ? line.length - LONGEST_FRAME : 0);
    Text tail = text_take_last_word(&line);
    if (!may_continue_frame(tail, next))
        return false;
    Text head = text_take_word(&next);
    LoggedFrame unused;
    bool is_in_path = text_starts(tail, "/") && !text_contains(tail, "+0x");
    if (!is_in_path && (parse_frame(head, &unused) || !(text_starts(tail, "0") || text_contains(tail, "+0"))))
        return false;
    scratch->length = 0;
    buffer_add(scratch, tail);
    buffer_add(scratch, head);
    Text before_last = next, last = text_take_last_word(&before_last);
    if (text_starts(last, "/") || text_is(last, "0") || text_is(last, "0x")) /* That is wrapped in turn. */
        next = before_last;
    return parse_frame(buffer_text(scratch), &unused) &&
           !text_trim(text_before(next, trailing_frames_start(next))).length;
}

/* Turns "PREFIX message repeated 3 times: [ MESSAGE]" into "PREFIX MESSAGE", and returns the count; or else 1. */
static int64_t unfold(Buffer *line) {
    Text text = text_trim_end(buffer_text(line));
    size_t at = text_ends(text, "]") ? text_find(text, REPEAT_MARK) : NOT_FOUND;
    Text rest = text_from(text, at);
    int64_t count;
    if (!text_take(&rest, REPEAT_MARK) || !parse_integer(text_take_digits(&rest), &count) ||
        !text_take(&rest, " times: [") || count < 1 || count > MOST_REPEATS)
        return 1;
    rest = text_trim_start(text_before(rest, rest.length - 1));
    memmove(line->bytes + at, rest.bytes, rest.length);
    line->length = at + rest.length;
    return count;
}

bool log_lines_next(LogLines *lines, Text *line) {
    if (!lines->started)
        read_ahead(lines);
    lines->started = true;
    if (!lines->repeats_left) {
        if (!lines->has_ahead)
            return false;
        Buffer spare = lines->line;
        lines->line = lines->ahead;
        lines->ahead = spare;
        lines->number = lines->input->line;
        for (read_ahead(lines);
             is_wrapped_in_frame(buffer_text(&lines->line), buffer_text(&lines->ahead), &lines->scratch);
             read_ahead(lines))
            buffer_add(&lines->line, buffer_text(&lines->ahead));
        lines->repeats_left = unfold(&lines->line);
    }
    lines->repeats_left--;
    *line = buffer_text(&lines->line);
    return true;
}

void log_lines_free(LogLines *lines) {
    buffer_free(&lines->line);
    buffer_free(&lines->ahead);
    buffer_free(&lines->scratch);
}
