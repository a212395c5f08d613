/* Tells a trace from a log. Logs start with brackets too, and some are JSON objects, one to a line. */
#include "import/chrome/reader.h"
#include "import/chrome/repair.h"

enum { FIRST_PEEK = 64 << 10 };

typedef enum { NO, YES, UNDECIDED } Answer;

static Answer judge_array(Text rest) {
    rest = text_trim_start(rest);
    return !rest.length ? UNDECIDED : rest.bytes[0] == '{' || rest.bytes[0] == ']' ? YES : NO;
}

/* Steps over the members of the first object until one is traceEvents. */
static Answer judge_object(Text rest, Buffer *scratch) {
    for (;; scratch->length = 0) {
        rest = text_trim_start(rest);
        if (text_starts(rest, "}"))
            return NO;
        text_take(&rest, ",");
        if (text_starts(text_trim_start(rest), "\"traceEvents\""))
            return YES;
        Repair member = repair_element(rest, scratch);
        if (member.status == REPAIR_HOPELESS) /* Damaged before its events, unless it is a log. */
            return text_contains(text_before(rest, member.length + FIRST_PEEK), "\"traceEvents\":") ? YES : NO;
        if (member.status != REPAIR_WHOLE)
            return member.status == REPAIR_NEEDS_MORE ? UNDECIDED : YES; /* The reader names the limit. */
        rest = text_from(rest, member.length);
    }
}

/* For an object that is cut off before its events. PyTorch writes pages of other keys first. */
static bool opens_like_trace(Text members) {
    static const char *const keys[] = {"\"schemaVersion\"", "\"deviceProperties\"", "\"displayTimeUnit\"",
                                       "\"otherData\""};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_starts(text_trim_start(members), keys[i]))
            return true;
    return false;
}

bool has_event_lines(Input *input) {
    Text head = text_trim_start(input_peek(input, FIRST_PEEK));
    Text line = text_trim_end(text_take_until(&head, '\n'));
    return text_starts(line, "{") && (text_ends(line, "}") || text_ends(line, "},")) && text_contains(line, "\"ph\"") &&
           (text_contains(line, "\"ts\"") || text_contains(line, "\"pid\"")) && !text_contains(line, "\"traceEvents\"");
}

Certainty chrome_recognizes(Input *input) {
    Buffer scratch = {0};
    Answer answer = has_event_lines(input) ? YES : UNDECIDED;
    for (size_t wanted = FIRST_PEEK; answer == UNDECIDED; wanted *= 4) {
        Text head = input_peek(input, wanted), rest = text_trim_start(head);
        bool is_array = text_take(&rest, "[");
        answer = is_array                ? judge_array(rest)
                 : text_take(&rest, "{") ? judge_object(rest, &scratch)
                 : rest.length           ? NO
                                         : UNDECIDED;
        if (answer == UNDECIDED && head.length < wanted)
            answer = is_array || opens_like_trace(rest) ? YES : NO;
        else if (answer == UNDECIDED && wanted > MAX_TOKEN_BYTES) /* No log's line is this long. */
            answer = rest.length ? YES : NO;
    }
    buffer_free(&scratch);
    return answer == YES ? SURELY : SURELY_NOT;
}
