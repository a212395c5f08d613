#include "import/chrome/repair.h"

#include <ctype.h>

#include "base/input.h"
#include "base/number.h"

typedef struct {
    Text text;
    Buffer *out;
    Repair result;
    char open[MAX_DEPTH];
    size_t depth;
    char previous; /* The last token: a bracket, comma or colon, 'v' for a value, or 0. */
} Repairer;

static bool stop(Repairer *repairer, RepairStatus status) {
    repairer->result.status = status;
    return false;
}

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static bool has_invalid_escape(Text string) {
    for (size_t at; (at = text_find_byte(string, '\\')) != NOT_FOUND; string = text_from(string, at + 2)) {
        Text escape = text_from(string, at + 1);
        if (!escape.length || !is_one_of(escape.bytes[0], "\"\\/bfnrtu"))
            return true;
        for (size_t i = 1; escape.bytes[0] == 'u' && i <= 4; i++)
            if (i >= escape.length || !isxdigit((unsigned char)escape.bytes[i]))
                return true;
    }
    return false;
}

/* One invalid escape shows that the writer escaped nothing, so the "\t" of C:\Users\tom is no tab either. */
static void add_string(Repairer *repairer, Text string) {
    bool literal = has_invalid_escape(string), has_control = false;
    buffer_add_byte(repairer->out, '"');
    for (size_t i = 0; i < string.length; i++) {
        char c = string.bytes[i];
        if ((unsigned char)c < ' ') {
            buffer_printf(repairer->out, "\\u%04x", (unsigned)c);
            has_control = true;
        } else if (c == '\\' && literal && (i + 1 == string.length || string.bytes[i + 1] != '"')) {
            buffer_add_string(repairer->out, "\\\\");
        } else {
            buffer_add_byte(repairer->out, c);
        }
    }
    buffer_add_byte(repairer->out, '"');
    repairer->result.backslashes += literal;
    repairer->result.control_bytes += has_control;
}

static bool read_string(Repairer *repairer, Text rest) {
    size_t end = 1;
    while (end < rest.length && rest.bytes[end] != '"')
        end += rest.bytes[end] == '\\' ? 2 : 1;
    if (end - 1 > MAX_TOKEN_BYTES)
        return stop(repairer, REPAIR_TOO_LONG);
    if (end >= rest.length)
        return stop(repairer, REPAIR_NEEDS_MORE);
    add_string(repairer, (Text){rest.bytes + 1, end - 1});
    repairer->result.length += end + 1;
    return true;
}

static bool is_non_finite(Text word) {
    if (!text_take(&word, "-"))
        text_take(&word, "+");
    word = text_before(word, text_find_byte(word, '(')); /* MSVC writes nan(ind). */
    return text_is_ignoring_case(word, "inf") || text_is_ignoring_case(word, "infinity") ||
           text_is_ignoring_case(word, "nan");
}

static bool read_word(Repairer *repairer, Text rest) {
    Text word = {rest.bytes, 0};
    while (word.length < rest.length && (is_digit(rest.bytes[word.length]) || is_letter(rest.bytes[word.length]) ||
                                         is_one_of(rest.bytes[word.length], "+-.()")))
        word.length++;
    if (word.length > MAX_TOKEN_BYTES)
        return stop(repairer, REPAIR_TOO_LONG);
    if (word.length == rest.length)
        return stop(repairer, REPAIR_NEEDS_MORE);
    int64_t unused;
    if (is_non_finite(word)) {
        buffer_printf(repairer->out, "\"%.*s\"", (int)word.length, word.bytes);
        repairer->result.non_finite++;
    } else if (text_is(word, "true") || text_is(word, "false") || text_is(word, "null") ||
               parse_scaled(word, 0, &unused) != NUMBER_INVALID) {
        buffer_add(repairer->out, word);
    } else {
        return stop(repairer, REPAIR_HOPELESS);
    }
    repairer->result.length += word.length;
    return true;
}

/* Checks just enough grammar that a lost quote or brace cannot make the element run on to the end of the file. */
static bool read_punctuation(Repairer *repairer, char c) {
    if (c == '{' || c == '[') {
        bool awaits_key = repairer->depth && repairer->open[repairer->depth - 1] == '{' && repairer->previous != ':';
        if (awaits_key || repairer->previous == 'v')
            return stop(repairer, REPAIR_HOPELESS);
        if (repairer->depth == MAX_DEPTH)
            return stop(repairer, REPAIR_TOO_DEEP);
        repairer->open[repairer->depth++] = c;
    } else if (c != ':' && !repairer->depth && (c != ',' || repairer->previous)) {
        return stop(repairer, repairer->previous == 'v' ? REPAIR_WHOLE : REPAIR_HOPELESS);
    }
    buffer_add_byte(repairer->out, c);
    repairer->result.length++;
    repairer->previous = c;
    if (c != '}' && c != ']')
        return true;
    repairer->previous = 'v';
    return --repairer->depth > 0 || stop(repairer, REPAIR_WHOLE);
}

static bool read_token(Repairer *repairer) {
    Text rest = text_trim_start(text_from(repairer->text, repairer->result.length));
    repairer->result.length = repairer->text.length - rest.length;
    if (!rest.length)
        return stop(repairer, REPAIR_NEEDS_MORE);
    if (is_one_of(rest.bytes[0], "{}[],:"))
        return read_punctuation(repairer, rest.bytes[0]);
    if (repairer->previous == 'v')
        return stop(repairer, REPAIR_HOPELESS);
    repairer->previous = 'v';
    return rest.bytes[0] == '"' ? read_string(repairer, rest) : read_word(repairer, rest);
}

Repair repair_element(Text text, Buffer *out) {
    Repairer repairer = {.text = text, .out = out};
    while (read_token(&repairer))
        continue;
    return repairer.result;
}
