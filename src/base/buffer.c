#include "base/buffer.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/process.h"

void buffer_grow(Buffer *buffer, size_t extra) {
    if (extra >= UINT32_MAX - buffer->length)
        fatal("more than 4 GiB of distinct text in one capture or result");
    size_t needed = buffer->length + extra + 1, doubled = buffer->capacity * 2 + 64;
    size_t capacity = needed > doubled ? needed : doubled;
    buffer->capacity = capacity < UINT32_MAX ? capacity : UINT32_MAX;
    buffer->bytes = reallocate(buffer->bytes, buffer->capacity);
}

void buffer_add_integer(Buffer *buffer, int64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0)
        buffer_add_byte(buffer, '-');
    buffer_add(buffer, (Text){digits + start, sizeof digits - start});
}

void buffer_add_repeated(Buffer *buffer, char byte, size_t count) {
    memset(buffer_reserve(buffer, count), byte, count);
    buffer->length += count;
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    for (size_t room = 64;;) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(buffer_reserve(buffer, room), room + 1, format, arguments);
        va_end(arguments);
        if (length < 0)
            fatal("out of memory");
        if ((size_t)length <= room) {
            buffer->length += (size_t)length;
            return;
        }
        room = (size_t)length;
    }
}

void buffer_separate(Buffer *buffer, const char *separator) {
    if (buffer->length)
        buffer_add_string(buffer, separator);
}

void buffer_drop_front(Buffer *buffer, size_t count) {
    buffer->length -= count;
    if (count)
        memmove(buffer->bytes, buffer->bytes + count, buffer->length);
}

const char *buffer_string(Buffer *buffer) {
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->bytes;
}

void buffer_free(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

void add_without_template_arguments(Buffer *out, Text names) {
    for (size_t at = 0, depth = 0; at < names.length; at++) {
        depth -= depth && names.bytes[at] == '>';
        if (!depth)
            buffer_add_byte(out, names.bytes[at]);
        depth += names.bytes[at] == '<' && at && is_letter(names.bytes[at - 1]) &&
                 !text_ends(text_before(names, at), "operator");
    }
}
