/* Borrowed byte strings. A Text is not NUL-terminated, and may hold any bytes. */
#ifndef TSDB_BASE_TEXT_H
#define TSDB_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t length;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
#define NO_TEXT ((Text){NULL, 0})
#define NOT_FOUND SIZE_MAX
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline bool is_space(char c) {
    return (unsigned char)c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r')); /* Most bytes fail the first test. */
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* NULL gives NO_TEXT. */
static inline Text text_of(const char *string) {
    return (Text){string, string ? strlen(string) : 0};
}

/* What follows the first `start` bytes; empty if there are fewer. */
static inline Text text_from(Text text, size_t start) {
    start = start < text.length ? start : text.length;
    return start ? (Text){text.bytes + start, text.length - start} : text;
}

/* At most the first `end` bytes, so NOT_FOUND keeps everything. */
static inline Text text_before(Text text, size_t end) {
    return (Text){text.bytes, end < text.length ? end : text.length};
}

/* Most texts are a few bytes long, and for those two words that may overlap are quicker than a call. */
enum { SHORT_TEXT = 16 };

static inline void copy_bytes(char *to, Text text) {
    size_t length = text.length;
    if (length > SHORT_TEXT) {
        memcpy(to, text.bytes, length);
    } else if (length >= 8) {
        memcpy(to, text.bytes, 8);
        memcpy(to + length - 8, text.bytes + length - 8, 8);
    } else if (length >= 4) {
        memcpy(to, text.bytes, 4);
        memcpy(to + length - 4, text.bytes + length - 4, 4);
    } else if (length) {
        to[0] = text.bytes[0];
        to[length / 2] = text.bytes[length / 2];
        to[length - 1] = text.bytes[length - 1];
    }
}

static inline bool same_bytes(const char *a, const char *b, size_t length) {
    if (length > SHORT_TEXT)
        return memcmp(a, b, length) == 0;
    if (length >= 8)
        return memcmp(a, b, 8) == 0 && memcmp(a + length - 8, b + length - 8, 8) == 0;
    if (length >= 4)
        return memcmp(a, b, 4) == 0 && memcmp(a + length - 4, b + length - 4, 4) == 0;
    return !length || (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
}

static inline bool text_equals(Text a, Text b) {
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): only an empty text has no bytes.
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool text_is(Text text, const char *string) {
    return text_equals(text, text_of(string));
}

static inline bool text_starts(Text text, const char *prefix) {
    return text_is(text_before(text, strlen(prefix)), prefix);
}

static inline bool text_ends(Text text, const char *suffix) {
    size_t length = strlen(suffix);
    return text.length >= length && text_is(text_from(text, text.length - length), suffix);
}

/* Removes `prefix` from the front of *text if it is there. */
static inline bool text_take(Text *text, const char *prefix) {
    bool found = text_starts(*text, prefix);
    if (found)
        *text = text_from(*text, strlen(prefix));
    return found;
}

/* Without its quotes or brackets, if it starts with `opening`. */
static inline Text text_inside(Text text, const char *opening, const char *closing) {
    if (text_take(&text, opening) && text_ends(text, closing))
        text.length -= strlen(closing);
    return text;
}

/* Searches return an offset, or NOT_FOUND. */
size_t text_find_text(Text text, Text needle);

static inline size_t text_find(Text text, const char *needle) {
    return text_find_text(text, text_of(needle));
}

size_t text_find_byte(Text text, char byte);
size_t text_find_last_byte(Text text, char byte);

static inline bool text_contains(Text text, const char *needle) {
    return text_find(text, needle) != NOT_FOUND;
}

bool text_is_ignoring_case(Text text, const char *string);
bool text_contains_ignoring_case(Text text, const char *needle);
int text_compare(Text a, Text b);
/* Runs of digits compare as numbers: rank2 comes before rank10. */
int text_compare_naturally(Text a, Text b);
size_t text_count_newlines(Text text);

Text text_trim_start(Text text);
Text text_trim_end(Text text);
Text text_trim(Text text);
Text text_base_name(Text path);

/* Each of these removes what it returns from *text. A word that is not there is empty. */
Text text_take_word(Text *text);
Text text_take_last_word(Text *text);
Text text_take_digits(Text *text);
Text text_take_last_digits(Text *text);
Text text_take_until(Text *text, char separator); /* Removes the separator too. */

/* How much of the text suits a message. It never ends inside a URL's credentials, which could then not be found. */
int text_quoted_length(Text text);

/* For "%.*s": a value from a capture, cut to that length. */
#define QUOTED(text) text_quoted_length(text), (text).bytes ? (text).bytes : ""

#endif
