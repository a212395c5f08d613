#include "base/input.h"

#include <assert.h>
#include <errno.h>

#include "base/number.h"

enum { BLOCK_BYTES = 128 << 10, LONGEST_MARK = 4 };

#define UTF8_MARK "\xef\xbb\xbf"

static const struct {
    const char *mark;
    size_t length;
    const char *encoding;
} byte_order_marks[] = {
    {"\xff\xfe\0\0", 4, "UTF-32LE"},
    {"\0\0\xfe\xff", 4, "UTF-32BE"},
    {"\xff\xfe", 2, "UTF-16LE"},
    {"\xfe\xff", 2, "UTF-16BE"},
};

static void read_source(Input *input, Buffer *out, size_t limit) {
    size_t before = out->length;
    input->ended = !source_read(input->source, out, limit, &input->error) || out->length == before;
}

static void convert(Input *input, Buffer *out) {
    char *from = input->encoded.bytes;
    size_t unread = input->encoded.length, room = unread * 2;
    char *start = buffer_reserve(out, room), *to = start;
    bool invalid = iconv(input->converter, &from, &unread, &to, &room) == (size_t)-1 && errno != EINVAL;
    out->length += (size_t)(to - start);
    buffer_drop_front(&input->encoded, input->encoded.length - unread);
    if ((invalid || (unread && input->ended)) && !input->error.kind) {
        error_set(&input->error, ERROR_DAMAGED, 0, "the text is %s in the encoding that its byte-order mark names",
                  invalid ? "not valid" : "cut off inside a character");
        input->ended = true;
    }
}

static bool has_more(const Input *input) {
    return !input->ended || (!input->holds && input->held.next < input->held.blocks.count);
}

static void read_more(Input *input, Buffer *out, size_t limit) {
    if (!input->holds && spool_take(&input->held, out))
        return;
    read_source(input, input->converts ? &input->encoded : out, limit);
    if (input->converts)
        convert(input, out);
}

bool input_open_bytes(Input *input, const char *path, ReadObserver observer, Error *error) {
    *input = (Input){.source = source_open(path, observer, error)};
    return input->source;
}

bool input_open(Input *input, const char *path, ReadObserver observer, Error *error) {
    return input_open_bytes(input, path, observer, error) && input_decode_text(input, error);
}

bool input_decode_text(Input *input, Error *error) {
    assert(!input->position && !input->converts);
    Text head = input_peek(input, LONGEST_MARK);
    for (size_t i = 0; i < COUNT_OF(byte_order_marks) && !input->converts; i++) {
        Text mark = {byte_order_marks[i].mark, byte_order_marks[i].length};
        if (!text_equals(text_before(head, mark.length), mark))
            continue;
        input->converter = iconv_open("UTF-8", byte_order_marks[i].encoding);
        if ((intptr_t)input->converter == -1)
            return fail(error, "cannot read %s: %s", byte_order_marks[i].encoding, strerror(errno));
        input->converts = true;
        input->encoded = input->text;
        input->text = (Buffer){0};
        convert(input, &input->text);
    }
    while (text_starts(input_peek(input, LONGEST_MARK), UTF8_MARK))
        input_skip(input, strlen(UTF8_MARK));
    return true;
}

void input_close(Input *input) {
    source_close(input->source);
    spool_free(&input->held);
    if (input->converts)
        iconv_close(input->converter);
    buffer_free(&input->encoded);
    buffer_free(&input->text);
}

static Text unread_text(const Input *input) {
    return text_from(buffer_text(&input->text), input->position);
}

Text input_peek(Input *input, size_t length) {
    while (unread_text(input).length < length && has_more(input)) {
        if (input->holds)
            spool_add(&input->held, text_before(buffer_text(&input->text), input->position));
        buffer_drop_front(&input->text, input->position);
        input->newline_free -= input->newline_free < input->position ? input->newline_free : input->position;
        input->position = 0;
        read_more(input, &input->text, BLOCK_BYTES);
    }
    return unread_text(input);
}

void input_skip(Input *input, size_t length) {
    input->position += length;
}

size_t input_read(Input *input, Buffer *out, size_t length) {
    size_t start = out->length;
    /* Converted text comes in uneven amounts; plain text goes straight to `out`, which saves a copy. */
    Text held = text_before(
        input->converts || input->held.blocks.count ? input_peek(input, length) : unread_text(input), length);
    buffer_add(out, held);
    input_skip(input, held.length);
    while (out->length - start < length && !input->ended)
        read_more(input, out, length - (out->length - start));
    return out->length - start;
}

/* The length of the next line if its end has been read, given that the first `searched` bytes hold none. */
static size_t find_line_end(Input *input, size_t searched) {
    size_t from = input->newline_free > input->position ? input->newline_free : input->position;
    Text ahead = text_from(buffer_text(&input->text), from);
    input->newline_free = from + text_before(ahead, text_find_byte(ahead, '\n')).length;
    Text line = text_before(unread_text(input), input->newline_free - input->position);
    size_t carriage_return = text_find_byte(text_from(line, searched), '\r');
    if (carriage_return != NOT_FOUND)
        return searched + carriage_return;
    return input->newline_free < input->text.length ? line.length : NOT_FOUND;
}

bool input_line(Input *input, Text *line) {
    size_t searched = 0, length;
    while ((length = find_line_end(input, searched)) == NOT_FOUND) {
        searched = length = unread_text(input).length;
        if (length > MAX_TOKEN_BYTES || input_peek(input, length + 1).length == length)
            break;
    }
    if (length > MAX_TOKEN_BYTES) {
        input->ended = true;
        return fail_at(&input->error, input->line + 1, "the line is " TOO_LONG);
    }
    Text rest = input_peek(input, length + 2), ending = text_from(rest, length);
    /* A last line that a failure cut short is not a whole record. */
    if (!ending.length && (!length || input->error.kind))
        return false;
    *line = text_before(rest, length);
    text_take(line, UTF8_MARK); /* Left inside a file by joining several. */
    input_skip(input, length + (text_starts(ending, "\r\n") ? 2 : ending.length > 0));
    input->line++;
    input->line_is_unended = !ending.length;
    return true;
}

bool input_peek_line(Input *input, size_t *offset, Text *line) {
    size_t end = *offset;
    Text head = input_peek(input, end + 2);
    while (end < head.length && end < MAX_TOKEN_BYTES && head.bytes[end] != '\n' && head.bytes[end] != '\r')
        if (++end + 2 > head.length)
            head = input_peek(input, end + 2);
    if (*offset >= head.length || end >= MAX_TOKEN_BYTES)
        return false;
    *line = text_from(text_before(head, end), *offset);
    *offset = end + 1 + text_starts(text_from(head, end), "\r\n");
    return true;
}

void input_hold(Input *input) {
    assert(!input->line && !input->held.blocks.count);
    buffer_drop_front(&input->text, input->position);
    input->position = 0;
    input->holds = true;
}

void input_replay(Input *input) {
    if (input->held.blocks.count) {
        spool_add(&input->held, buffer_text(&input->text));
        input->text.length = 0;
    }
    input->holds = input->line_is_unended = false;
    input->position = input->newline_free = 0;
    input->line = 0;
}
