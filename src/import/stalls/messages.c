#include "import/stalls/messages.h"

#include "base/number.h"

#define BUILD_ID_MARK "(BuildId:"

/* About 31 years, which keeps every sum in range. */
static const int64_t longest_stall_ms = 1000000000000;

/* Takes the words of `phrase`, however they are spaced. Sets *ran_out if the text ends before or among them. */
static bool take_phrase(Text *text, const char *phrase, bool *ran_out) {
    Text rest = *text;
    for (; *phrase; phrase++) {
        if (*phrase == ' ') {
            rest = text_trim_start(rest);
            continue;
        }
        *ran_out |= !rest.length;
        if (!rest.length || rest.bytes[0] != *phrase)
            return false;
        rest = text_from(rest, 1);
    }
    *text = text_trim_start(rest);
    return true;
}

bool parse_report_header(Text text, ReportHeader *header) {
    *header = (ReportHeader){.ms = NO_NUMBER, .shard = NO_NUMBER};
    bool ran_out = false, unused = false;
    if (!take_phrase(&text, " for", &ran_out))
        return ran_out;
    Text digits = text_take_digits(&text);
    if (!take_phrase(&text, " ms", &ran_out) || !digits.length)
        return ran_out;
    header->is_too_large = !parse_integer(digits, &header->ms) || header->ms > longest_stall_ms;
    if (take_phrase(&text, "on shard", &ran_out))
        parse_integer(text_take_digits(&text), &header->shard);
    if (take_phrase(&text, ", in scheduling group", &ran_out)) {
        size_t end = text_find(text, BACKTRACE_MARK);
        Text group = text_trim_end(text_before(text, end == NOT_FOUND ? text_find(text, ", backtrace omitted") : end));
        ran_out = group.length == text.length && !text_ends(group, ".");
        text = text_from(text, group.length);
        header->scheduling_group = text_before(group, group.length - text_ends(group, "."));
    }
    header->is_omitted = text_contains(text_before(text, 64), "backtrace omitted");
    text_take(&text, ".");
    header->has_backtrace = take_phrase(&text, " " BACKTRACE_MARK, &unused);
    header->is_whole = header->has_backtrace || header->is_omitted || !ran_out;
    header->rest = text;
    return true;
}

bool parse_frame(Text word, LoggedFrame *frame) {
    frame->module = NO_TEXT;
    if (!text_starts(word, "0x")) {
        size_t plus = text_find_last_byte(word, '+');
        if (plus == NOT_FOUND || plus == 0)
            return false;
        frame->module = text_base_name(text_before(word, plus));
        word = text_from(word, plus + 1);
    }
    return text_starts(word, "0x") && parse_unsigned(word, &frame->address);
}

bool take_frame(Text *text, LoggedFrame *frame, Text *build_id) {
    for (;;) {
        Text rest = *text, word = text_take_word(&rest);
        if (text_is(word, BUILD_ID_MARK)) {
            *build_id = text_trim(text_take_until(&rest, ')'));
            *text = rest;
            continue;
        }
        /* Whatever quoted the report may close right after its last frame. */
        bool is_last = word.length && strchr("]').`", word.bytes[word.length - 1]);
        if (!parse_frame(text_before(word, word.length - (is_last || text_ends(word, ","))), frame))
            return false;
        *text = is_last ? text_from(*text, (size_t)(rest.bytes - text->bytes) - 1) : rest;
        return true;
    }
}

size_t trailing_frames_start(Text text) {
    LoggedFrame unused;
    for (;;) {
        Text before = text, word = text_take_last_word(&before);
        if (text_ends(word, ")") && text_is(text_take_last_word(&before), BUILD_ID_MARK))
            text = before;
        else if (!text_ends(word, ")") && parse_frame(word, &unused))
            text = text_before(text, (size_t)(word.bytes - text.bytes));
        else
            return text.length;
    }
}

bool announces_backtrace(Text message, size_t frames_start) {
    Text lead = text_trim_end(text_before(message, frames_start)), last_word = text_take_last_word(&lead);
    bool leads_to_frames = text_is(last_word, "at:") || (text_is(last_word, "at") && text_contains(lead, "report"));
    return leads_to_frames || text_contains(message, "acktrace:") || text_contains(message, "Aborting") ||
           text_contains(message, "Segmentation fault");
}

bool suppresses_something_else(Text text) {
    text_take_word(&text);
    text_take_word(&text);
    Text noun = text_take_word(&text);
    return noun.length && !text_starts(noun, "backtrace");
}

int64_t parse_suppressed_count(Text text) {
    int64_t count;
    text_take_word(&text);
    return parse_integer(text_take_word(&text), &count) && count >= 0 && count <= INT32_MAX ? count : NO_NUMBER;
}
