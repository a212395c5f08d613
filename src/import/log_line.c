#include "import/log_line.h"

/* A line end stays escaped, the way JSON has it. */
static const struct {
    const char *written, *meant;
} spellings[] = {{"\xc2\xa0", " "}, {"\\\\", "\\\\"}, {"\\t", " "},  {"\\/", "/"},
                 {"\\u002B", "+"},  {"\\u002b", "+"}, {"#011", " "}, {"#012", "\\n"}};

static bool take_spelling(Text *text, Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text->bytes[0] == spellings[i].written[0] && text_take(text, spellings[i].written)) {
            buffer_add_string(out, spellings[i].meant);
            return true;
        }
    return false;
}

static bool may_need_cleaning(Text line) {
    for (const char *first = "\033\xc2\\#"; *first; first++)
        if (text_find_byte(line, *first) != NOT_FOUND)
            return true;
    return false;
}

static bool take_colour_code(Text *text) {
    Text rest = *text;
    if (!text_take(&rest, "\033["))
        return false;
    do
        text_take_digits(&rest);
    while (text_take(&rest, ";"));
    if (!rest.length || !is_letter(rest.bytes[0]))
        return false;
    *text = text_from(rest, 1);
    return true;
}

Text plain_log_line(Text line, Buffer *scratch) {
    if (!may_need_cleaning(line))
        return line;
    scratch->length = 0;
    while (line.length) {
        if (!take_spelling(&line, scratch) && !take_colour_code(&line)) {
            buffer_add_byte(scratch, line.bytes[0]);
            line = text_from(line, 1);
        }
    }
    return buffer_text(scratch);
}
