#include "import/log_line.h"

#define NO_BREAK_SPACE "\xc2\xa0"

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
    if (text_find_byte(line, '\033') == NOT_FOUND && !text_contains(line, NO_BREAK_SPACE))
        return line;
    scratch->length = 0;
    while (line.length) {
        if (text_take(&line, NO_BREAK_SPACE)) {
            buffer_add_byte(scratch, ' ');
        } else if (!take_colour_code(&line)) {
            buffer_add_byte(scratch, line.bytes[0]);
            line = text_from(line, 1);
        }
    }
    return buffer_text(scratch);
}
