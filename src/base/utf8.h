/* Keeps stored and printed text valid UTF-8. */
#ifndef TSDB_BASE_UTF8_H
#define TSDB_BASE_UTF8_H

#include "base/buffer.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

typedef struct {
    uint32_t code;
    size_t length; /* In bytes; 1 when not valid. */
    bool valid;
} Character;

/* The first character of `text`, which must not be empty. NUL is not valid: SQLite would cut the text there. */
Character utf8_decode(Text text);
bool utf8_is_valid(Text text);

/* Adds `text` with U+FFFD for each byte that is not valid. */
void utf8_add_valid(Buffer *out, Text text);

/* The longest start of `text` that has at most `limit` bytes and splits no character. */
Text utf8_cut(Text text, size_t limit);

/* Codes that act on a terminal instead of showing, those that reorder text among them. */
static inline bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

#endif
