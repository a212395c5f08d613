#include "base/json.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/utf8.h"

static bool is_plain(char c) {
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

void json_add_string(Buffer *out, Text text) {
    buffer_add_byte(out, '"');
    while (text.length) {
        size_t plain = 0;
        while (plain < text.length && is_plain(text.bytes[plain]))
            plain++;
        buffer_add(out, text_before(text, plain));
        text = text_from(text, plain);
        if (!text.length)
            break;
        Character character = utf8_decode(text);
        if (!character.valid)
            buffer_add_string(out, REPLACEMENT_CHARACTER);
        else if (character.code == '"' || character.code == '\\')
            buffer_printf(out, "\\%c", text.bytes[0]);
        else if (character.code == '\n')
            buffer_add_string(out, "\\n");
        else if (is_control(character.code))
            buffer_printf(out, "\\u%04x", (unsigned)character.code);
        else
            buffer_add(out, text_before(text, character.length));
        text = text_from(text, character.length);
    }
    buffer_add_byte(out, '"');
}

void buffer_add_real(Buffer *out, double real) {
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if (strtod(digits, NULL) == real)
            break;
    }
    buffer_add_string(out, digits);
}

void json_add_cell(Buffer *out, Cell cell) {
    if (cell.type == CELL_TEXT)
        json_add_string(out, cell.text);
    else if (cell.type == CELL_INTEGER)
        buffer_add_integer(out, cell.integer);
    else if (cell.type == CELL_REAL && isfinite(cell.real))
        buffer_add_real(out, cell.real);
    else
        buffer_add_string(out, "null");
}

void json_separate(Buffer *out) {
    if (out->length && !strchr("{[:", out->bytes[out->length - 1]))
        buffer_add_byte(out, ',');
}

void json_add_key(Buffer *out, const char *key) {
    json_separate(out);
    json_add_string(out, text_of(key));
    buffer_add_byte(out, ':');
}

void json_add_member(Buffer *out, const char *key, Cell value) {
    json_add_key(out, key);
    json_add_cell(out, value);
}

void json_add_optional(Buffer *out, const char *key, Cell value) {
    if (value.type != CELL_NULL)
        json_add_member(out, key, value);
}

static void *parser_reallocate(void *context, void *block, size_t size) {
    (void)context;
    return reallocate(block, size);
}

static void *parser_allocate(void *context, size_t size) {
    return parser_reallocate(context, NULL, size);
}

static void parser_free(void *context, void *block) {
    (void)context;
    free(block);
}

Text json_take_value(Text *rest) {
    size_t end = 0;
    bool in_string = false;
    for (int depth = 0; end < rest->length; end++) {
        char c = rest->bytes[end];
        if (!in_string && !depth && (c == ',' || c == ']' || c == '}'))
            break;
        end += in_string && c == '\\';
        in_string ^= c == '"';
        depth += in_string ? 0 : (c == '[' || c == '{') - (c == ']' || c == '}');
    }
    Text value = text_before(*rest, end);
    *rest = text_from(*rest, end + 1);
    return value;
}

yajl_handle json_parser(const yajl_callbacks *callbacks, void *context) {
    yajl_alloc_funcs memory = {parser_allocate, parser_reallocate, parser_free, NULL};
    yajl_handle parser = yajl_alloc(callbacks, &memory, context);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    return parser;
}

void json_describe_error(yajl_handle parser, char *description, size_t size) {
    unsigned char *message = yajl_get_error(parser, 0, NULL, 0);
    Text text = text_trim(text_of((const char *)message));
    if (!text_take(&text, "lexical error: "))
        text_take(&text, "parse error: ");
    snprintf(description, size, "%.*s", (int)text.length - text_ends(text, "."), text.bytes);
    yajl_free_error(parser, message);
}
