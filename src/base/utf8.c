#include "base/utf8.h"

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

Character utf8_decode(Text text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const Character invalid = {0xfffd, 1, false};
    unsigned char lead = (unsigned char)text.bytes[0];
    if (lead < 0x80)
        return lead ? (Character){lead, 1, true} : invalid;
    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || length > text.length)
        return invalid;
    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!continues_character(text.bytes[i]))
            return invalid;
        code = code << 6 | ((unsigned char)text.bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[length] || code > 0x10ffff || surrogate ? invalid : (Character){code, length, true};
}

static size_t valid_length(Text text) {
    size_t at = 0;
    while (at < text.length) {
        if ((signed char)text.bytes[at] > 0) {
            at++;
            continue;
        }
        Character character = utf8_decode(text_from(text, at));
        if (!character.valid)
            break;
        at += character.length;
    }
    return at;
}

bool utf8_is_valid(Text text) {
    return valid_length(text) == text.length;
}

void utf8_add_valid(Buffer *out, Text text) {
    while (text.length) {
        size_t length = valid_length(text);
        buffer_add(out, text_before(text, length));
        if (length < text.length)
            buffer_add_string(out, REPLACEMENT_CHARACTER);
        text = text_from(text, length + 1);
    }
}

Text utf8_cut(Text text, size_t limit) {
    while (limit > 0 && limit < text.length && continues_character(text.bytes[limit]))
        limit--;
    return text_before(text, limit);
}
