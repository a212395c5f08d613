/* The one growable byte buffer. Zero-initialise it. Its ceiling is 4 GiB, so an offset fits in 32 bits. */
#ifndef TSDB_BASE_BUFFER_H
#define TSDB_BASE_BUFFER_H

#include <stdarg.h>

#include "base/text.h"

typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void buffer_grow(Buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes and a NUL, and returns where they go. The caller adds to `length`. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra) {
    if (buffer->capacity - buffer->length <= extra)
        buffer_grow(buffer, extra);
    return buffer->bytes + buffer->length;
}

static inline void buffer_add(Buffer *buffer, Text text) {
    if (text.length) // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): only an empty text has no bytes.
        memcpy(buffer_reserve(buffer, text.length), text.bytes, text.length);
    buffer->length += text.length;
}

static inline void buffer_add_byte(Buffer *buffer, char byte) {
    *buffer_reserve(buffer, 1) = byte;
    buffer->length++;
}

static inline void buffer_add_string(Buffer *buffer, const char *string) {
    buffer_add(buffer, text_of(string));
}

static inline Text buffer_text(const Buffer *buffer) {
    return (Text){buffer->bytes ? buffer->bytes : "", buffer->length};
}

void buffer_add_integer(Buffer *buffer, int64_t number);
void buffer_add_repeated(Buffer *buffer, char byte, size_t count);
PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);

/* Adds `separator` unless the buffer is empty. */
void buffer_separate(Buffer *buffer, const char *separator);
void buffer_drop_front(Buffer *buffer, size_t count);

/* The contents with a NUL after them, valid until the next change. */
const char *buffer_string(Buffer *buffer);
/* std::sort<int *, less<int>> becomes std::sort<>. */
void add_without_template_arguments(Buffer *out, Text names);

void buffer_free(Buffer *buffer);

#endif
