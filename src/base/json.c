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

Text json_take_string(Text *rest) {
    size_t end = 1;
    while (end < rest->length && rest->bytes[end] != '"')
        end += rest->bytes[end] == '\\' ? 2 : 1;
    Text string = text_before(*rest, end + 1);
    *rest = text_from(*rest, end + 1);
    return string;
}

/* Surrogates never come here: tsdb and SQLite escape only control codes. */
static void add_code(Buffer *out, uint64_t code) {
    if (code >= 0x800)
        buffer_add_byte(out, (char)(0xe0 | code >> 12));
    if (code >= 0x80)
        buffer_add_byte(out, (char)(code >= 0x800 ? 0x80 | (code >> 6 & 0x3f) : 0xc0 | code >> 6));
    buffer_add_byte(out, (char)(code >= 0x80 ? 0x80 | (code & 0x3f) : code));
}

void json_add_unquoted(Buffer *out, Text value) {
    static const char letters[] = "bfnrt", codes[] = "\b\f\n\r\t";
    for (Text rest = text_inside(value, "\"", "\""); rest.length;) {
        buffer_add(out, text_take_until(&rest, '\\'));
        if (!rest.length)
            break;
        const char *letter = memchr(letters, rest.bytes[0], sizeof letters - 1);
        uint64_t code;
        bool is_code = rest.bytes[0] == 'u' && parse_hexadecimal(text_before(text_from(rest, 1), 4), &code);
        if (is_code)
            add_code(out, code);
        else
            buffer_add_byte(out, *(letter ? codes + (letter - letters) : rest.bytes));
        rest = text_from(rest, is_code ? 5 : 1);
    }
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
