#include "base/text.h"

#include <strings.h>

size_t text_find_byte(Text text, char byte) {
    const char *found = text.length ? memchr(text.bytes, byte, text.length) : NULL;
    return found ? (size_t)(found - text.bytes) : NOT_FOUND;
}

size_t text_find_last_byte(Text text, char byte) {
    enum { STRIDE = 64 }; /* POSIX has no memrchr, but memchr can rule out a stretch at a time. */
    while (text.length > STRIDE && !memchr(text.bytes + text.length - STRIDE, byte, STRIDE))
        text.length -= STRIDE;
    for (size_t at = text.length; at-- > 0;)
        if (text.bytes[at] == byte)
            return at;
    return NOT_FOUND;
}

size_t text_find_text(Text text, Text needle) {
    size_t length = needle.length;
    for (size_t at = 0; at + length <= text.length; at++) {
        size_t skipped = text_find_byte((Text){text.bytes + at, text.length - length - at + 1}, needle.bytes[0]);
        if (skipped == NOT_FOUND)
            break;
        at += skipped;
        if (same_bytes(text.bytes + at, needle.bytes, length))
            return at;
    }
    return NOT_FOUND;
}

bool text_is_ignoring_case(Text text, const char *string) {
    return text.length == strlen(string) && (text.length == 0 || strncasecmp(text.bytes, string, text.length) == 0);
}

bool text_contains_ignoring_case(Text text, const char *needle) {
    size_t length = strlen(needle);
    for (size_t at = 0; at + length <= text.length; at++)
        if (!length ||
            ((text.bytes[at] | 0x20) == (needle[0] | 0x20) && strncasecmp(text.bytes + at, needle, length) == 0))
            return true;
    return false;
}

int text_compare(Text a, Text b) {
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

int text_compare_naturally(Text a, Text b) {
    while (a.length && b.length) {
        bool are_numbers = is_digit(a.bytes[0]) && is_digit(b.bytes[0]);
        Text part = are_numbers ? text_take_digits(&a) : text_before(a, 1);
        Text other = are_numbers ? text_take_digits(&b) : text_before(b, 1);
        if (!text_equals(part, other))
            return part.length == other.length ? text_compare(part, other) : part.length < other.length ? -1 : 1;
        a = text_from(a, !are_numbers);
        b = text_from(b, !are_numbers);
    }
    return (a.length > 0) - (b.length > 0);
}

size_t text_count_newlines(Text text) {
    enum { STRIDE = 128 }; /* A fixed length lets the compiler use vector instructions. */
    size_t count = 0, at = 0;
    for (; at + STRIDE <= text.length; at += STRIDE) {
        uint8_t in_stride = 0;
        for (size_t i = 0; i < STRIDE; i++)
            in_stride = (uint8_t)(in_stride + (text.bytes[at + i] == '\n'));
        count += in_stride;
    }
    for (; at < text.length; at++)
        count += text.bytes[at] == '\n';
    return count;
}

Text text_trim_start(Text text) {
    size_t start = 0;
    while (start < text.length && is_space(text.bytes[start]))
        start++;
    return text_from(text, start);
}

Text text_trim_end(Text text) {
    while (text.length && is_space(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

Text text_trim(Text text) {
    return text_trim_end(text_trim_start(text));
}

Text text_base_name(Text path) {
    size_t slash = text_find_last_byte(path, '/');
    return slash == NOT_FOUND ? path : text_from(path, slash + 1);
}

int text_quoted_length(Text text) {
    enum { LONGEST_QUOTE = 80 };
    Text head = text_before(text, LONGEST_QUOTE), tail = text_from(text, LONGEST_QUOTE), before = head;
    Text word = text_take_last_word(&before);
    size_t scheme_end = text_find(word, "://");
    bool cuts_user = scheme_end != NOT_FOUND && text_contains(text_take_until(&tail, ' '), "@");
    return (int)(cuts_user ? (size_t)(word.bytes - head.bytes) + scheme_end + strlen("://") : head.length);
}

Text text_take_word(Text *text) {
    Text rest = text_trim_start(*text);
    size_t end = 0;
    while (end < rest.length && !is_space(rest.bytes[end]))
        end++;
    *text = text_from(rest, end);
    return text_before(rest, end);
}

Text text_take_last_word(Text *text) {
    Text rest = text_trim_end(*text);
    size_t start = rest.length;
    while (start > 0 && !is_space(rest.bytes[start - 1]))
        start--;
    *text = text_before(rest, start);
    return text_from(rest, start);
}

Text text_take_digits(Text *text) {
    Text digits = {text->bytes, 0};
    while (digits.length < text->length && is_digit(text->bytes[digits.length]))
        digits.length++;
    *text = text_from(*text, digits.length);
    return digits;
}

Text text_take_last_digits(Text *text) {
    Text whole = *text;
    while (text->length && is_digit(text->bytes[text->length - 1]))
        text->length--;
    return text_from(whole, text->length);
}

Text text_take_until(Text *text, char separator) {
    Text taken = text_before(*text, text_find_byte(*text, separator));
    *text = text_from(*text, taken.length + 1);
    return taken;
}
