#include "output/readable.h"

#include <math.h>
#include <stdio.h>
#include <wchar.h>

#include "base/number.h"
#include "base/utf8.h"

static int decimals_for(double value) {
    value = fabs(value);
    return value >= 999.95 ? 0 : value >= 99.995 ? 1 : value >= 9.9995 ? 2 : 3;
}

static void add_scaled(Buffer *out, double value, double step, const char *const *units) {
    size_t unit = 0;
    for (; fabs(value) >= step - 0.05 && units[unit + 1]; unit++)
        value /= step;
    buffer_printf(out, "%.*f %s", unit ? decimals_for(value) : 0, value, units[unit]);
}

void add_duration(Buffer *out, double ns) {
    if (ns == 0)
        buffer_add_byte(out, '0');
    else
        add_scaled(out, ns, 1000, (const char *const[]){"ns", "us", "ms", "s", NULL});
}

void add_size(Buffer *out, double bytes) {
    add_scaled(out, bytes, 1000, (const char *const[]){"B", "kB", "MB", "GB", "TB", NULL});
}

void add_quantity(Buffer *out, double quantity) {
    if (fabs(quantity) < 999.95 || !(fabs(quantity) < 1e18)) {
        buffer_printf(out, "%.4g", quantity);
        return;
    }
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%.0f", fabs(quantity));
    buffer_add_string(out, quantity < 0 ? "-" : "");
    for (int i = 0; i < count; i++) {
        if (i && (count - i) % 3 == 0)
            buffer_add_byte(out, ',');
        buffer_add_byte(out, digits[i]);
    }
}

void add_amount(Buffer *out, double amount, Text unit) {
    (text_is(unit, "ns") ? add_duration : text_is(unit, "bytes") ? add_size : add_quantity)(out, amount);
}

void add_printable(Buffer *out, Text text) {
    while (text.length) {
        Character character = utf8_decode(text);
        if (is_space(text.bytes[0]))
            buffer_add_byte(out, ' ');
        else if (!character.valid || is_control(character.code))
            buffer_add(out, TEXT(REPLACEMENT_CHARACTER));
        else
            buffer_add(out, text_before(text, character.length));
        text = text_from(text, character.length);
    }
}

/* The longest start of `text` that fits in *width columns, which becomes its own width. */
static Text fit(Text text, size_t *width) {
    size_t at = 0, used = 0;
    while (at < text.length) {
        Character character = utf8_decode(text_from(text, at));
        int columns = character.code < 0x80 ? 1 : wcwidth((wchar_t)character.code);
        size_t wider = used + (columns < 0 ? 1 : (size_t)columns);
        if (wider > *width)
            break;
        used = wider;
        at += character.length;
    }
    *width = used;
    return text_before(text, at);
}

size_t display_width(Text text) {
    size_t width = SIZE_MAX;
    fit(text, &width);
    return width;
}

static bool fits(Text text, size_t width) {
    return fit(text, &width).length == text.length;
}

/* Long kernel names open with the same few words, which would leave no room for what tells them apart. */
static void add_without_boilerplate(Buffer *out, Text text) {
    text_take(&text, "void ");
    while (text.length)
        if (!text_take(&text, "at::native::") && !text_take(&text, "(anonymous namespace)::")) {
            buffer_add_byte(out, text.bytes[0]);
            text = text_from(text, 1);
        }
}

/* Where a name's last part lies, with the separator before it: a method, a function after its file, or a file. */
static Text find_last_part(Text name) {
    size_t start = 0, end = name.length, depth = 0;
    for (size_t at = 0; at < name.length; at++) {
        char byte = name.bytes[at];
        bool separates = text_starts(text_from(name, at), "::") || text_starts(text_from(name, at), ": ") ||
                         text_starts(text_from(name, at), " > ") ||
                         ((byte == '.' || byte == '/') && at + 1 < name.length && is_letter(name.bytes[at + 1]));
        if (!depth && separates) {
            start = at;
            end = name.length;
        }
        if (!depth && text_starts(text_from(name, at), "::operator"))
            return text_from(name, at);
        bool opens = byte == '<' || byte == '(' || byte == '[';
        end = opens && !depth && end == name.length ? at : end;
        depth += opens;
        depth -= depth && (byte == '>' || byte == ')' || byte == ']');
    }
    return start ? text_before(text_from(name, start), end - start) : NO_TEXT;
}

void add_shortened(Buffer *out, Text text, size_t width) {
    if (fits(text, width)) {
        buffer_add(out, text);
        return;
    }
    Buffer whole = {0};
    add_without_boilerplate(&whole, text);
    Text plain = buffer_text(&whole), last = find_last_part(plain);
    size_t room = width > 3 ? width - 3 : 0, last_width = room - room / 4, head_width = room;
    Text head = fits(plain, width) ? plain : fit(plain, &head_width);
    bool is_cut_off = last.length && last.bytes + last.length > head.bytes + head.length &&
                      (size_t)(last.bytes - plain.bytes) > room / 4;
    last = is_cut_off ? fit(last, &last_width) : NO_TEXT;
    head_width = room - last_width;
    buffer_add(out, is_cut_off ? fit(plain, &head_width) : head);
    buffer_add(out, head.length < plain.length ? text_before(TEXT("..."), width) : NO_TEXT);
    buffer_add(out, last);
    buffer_free(&whole);
}

/* What follows the parenthesis that closes the one `text` opens with, or NO_TEXT if none does. */
static Text after_parentheses(Text text) {
    for (size_t at = 0, depth = 0; at < text.length; at++) {
        depth += text.bytes[at] == '(';
        if (text.bytes[at] == ')' && --depth == 0)
            return text_from(text, at + 1);
    }
    return NO_TEXT;
}

void add_without_parameters(Buffer *out, Text name) {
    size_t template_depth = 0; /* A type in there, such as the "void ()" of a std::function, is no parameter list. */
    while (name.length) {
        Text after = name.bytes[0] == '(' && !template_depth ? after_parentheses(name) : NO_TEXT;
        size_t kept = text_starts(name, "->") ? 2 : 1;
        if (text_starts(name, "operator()") || text_starts(name, "(anonymous namespace)")) {
            kept = text_find_byte(name, ')') + 1;
        } else if (text_starts(name, "operator")) {
            for (kept = strlen("operator"); kept < name.length && name.bytes[kept] && strchr("<>=-", name.bytes[kept]);)
                kept++;
        } else if (after.bytes) {
            text_take(&after, " const");
            name = after;
            continue;
        } else if (name.bytes[0] == '(' && !template_depth) { /* It never closes. */
            kept = name.length;
        } else {
            template_depth += name.bytes[0] == '<';
            template_depth -= name.bytes[0] == '>' && template_depth;
        }
        buffer_add(out, text_before(name, kept));
        name = text_from(name, kept);
    }
}
