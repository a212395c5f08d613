#include "import/chrome/scan.h"

#include <inttypes.h>

#include "import/chrome/repair.h"
#include "import/chrome/repeats.h"

Position position_among_events(char bracket) {
    return (Position){.open = {bracket, '['}, .depth = bracket == '{' ? 2 : 1, .in_events = true, .saw_events = true};
}

size_t guess_last_event(Text text) {
    for (size_t at; (at = text_find_last_byte(text, '{')) != NOT_FOUND; text.length = at) {
        Text before = text_trim_end(text_before(text, at));
        if (text_ends(before, ",") && text_ends(text_trim_end(text_before(before, before.length - 1)), "}"))
            return at;
    }
    return 0;
}

static Text unscanned(const Scan *scan) {
    return text_from(scan->text, scan->consumed);
}

static int64_t input_offset(const Scan *scan, size_t at) {
    return scan->offset + (int64_t)at;
}

/* Taking the comma after an event here is what lets an array end with one. */
static void skip_separator(Scan *scan) {
    Text rest = text_trim_start(unscanned(scan));
    if (scan->position.in_events && scan->position.after_value && text_take(&rest, ",")) {
        scan->position.after_value = false;
        rest = text_trim_start(rest);
    }
    scan->consumed = scan->text.length - rest.length;
}

/* These return whether scanning goes on. */

static bool refuse(Scan *scan, size_t at, const char *cause) {
    scan->trouble = at;
    return fail(&scan->error, "the JSON at byte %" PRId64 " is %s", input_offset(scan, at), cause);
}

static bool damage(Scan *scan, Batch *batch, size_t at, const char *cause) {
    if (!scan->salvage) {
        scan->trouble = at;
        return fail_damaged(&scan->error, 0, "damaged JSON at byte %" PRId64 ": %s", input_offset(scan, at), cause);
    }
    notes_add(&batch->notes, NOTE_DAMAGE_SKIPPED, 1, AT_BYTE(input_offset(scan, at)), text_of(cause));
    scan->position.lost = true;
    scan->consumed += scan->consumed < scan->text.length;
    return true;
}

static bool cut_off(Scan *scan, Batch *batch) {
    return damage(scan, batch, scan->text.length, "the file is cut off before its end");
}

static void note_repairs(Batch *batch, const Repair *repair, Place place) {
    notes_add(&batch->notes, NOTE_BACKSLASHES, repair->backslashes, place, NO_TEXT);
    notes_add(&batch->notes, NOTE_CONTROL_BYTES, repair->control_bytes, place, NO_TEXT);
    notes_add(&batch->notes, NOTE_NON_FINITE, repair->non_finite, place, NO_TEXT);
}

static bool give_up(Scan *scan, Batch *batch, const Parse *parse, size_t at) {
    if (parse->status == PARSE_TOO_DEEP || parse->status == PARSE_TOO_LONG)
        return refuse(scan, at, parse->status == PARSE_TOO_DEEP ? TOO_DEEP : "a token " TOO_LONG);
    return damage(scan, batch, at,
                  parse->status == PARSE_INVALID ? parse->cause : "an event's ts or dur is out of range");
}

/* The element at `consumed` stopped yajl at `trouble`, or is unfinished. */
static bool mend(Scan *scan, Batch *batch, const Parse *failed, size_t trouble, Buffer *mended) {
    Repair repair = repair_element(unscanned(scan), mended);
    bool changed = repair.backslashes || repair.control_bytes || repair.non_finite;
    if (repair.status == REPAIR_TOO_DEEP || repair.status == REPAIR_TOO_LONG)
        return refuse(scan, scan->consumed + repair.length,
                      repair.status == REPAIR_TOO_DEEP ? TOO_DEEP : "a token " TOO_LONG);
    if (repair.status == REPAIR_NEEDS_MORE || failed->status == PARSE_OK)
        return scan->is_last && cut_off(scan, batch);
    if (!changed)
        return give_up(scan, batch, failed, trouble);
    if (repair.status == REPAIR_HOPELESS)
        return damage(scan, batch, scan->consumed + repair.length, "unexpected text; is a quote not escaped?");

    buffer_add_byte(mended, ' '); /* Ends a number. */
    Position after = scan->position;
    Parse parse = parse_stretch(buffer_text(mended), input_offset(scan, scan->consumed), &after, batch);
    if (parse.status != PARSE_OK)
        return give_up(scan, batch, &parse, scan->consumed);
    if (parse.whole + 1 < mended->length)
        return give_up(scan, batch, failed, trouble);
    note_repairs(batch, &repair, AT_BYTE(input_offset(scan, trouble)));
    scan->position = after;
    scan->consumed += repair.length;
    return true;
}

/* Whether `text` starts with "]" and then the end of the document or another key. */
static bool seems_to_end_events(Text text) {
    Text rest = text_trim(text_from(text, 1));
    return text_is(rest, "}") || (text_take(&rest, ",") && text_starts(text_trim_start(rest), "\""));
}

/* Moves on by `length` bytes that are lost, counting the events that start in them. */
static void pass_over(Scan *scan, Batch *batch, size_t length) {
    Text lost = text_before(unscanned(scan), length);
    for (size_t at; (at = guess_last_event(lost)); lost.length = at)
        notes_add(&batch->notes, NOTE_DAMAGE_SKIPPED, text_contains(text_from(lost, at), "\"ph\""),
                  AT_BYTE(input_offset(scan, scan->consumed)), NO_TEXT);
    scan->consumed += length;
}

/* After damage: goes on at the next whole object that has a phase, or else at the end of the events. */
static bool find_next_event(Scan *scan, Batch *batch, Buffer *element) {
    enum { LONGEST_TAIL = 4 << 20 };
    Text rest = unscanned(scan);
    size_t events_end = NOT_FOUND, at = 0;
    bool found = false;
    for (char previous = ' '; at < rest.length; at++) {
        char c = rest.bytes[at];
        if (c == '{') {
            element->length = 0;
            RepairStatus status = repair_element(text_from(rest, at), element).status;
            found = status == REPAIR_WHOLE && previous != ':' && text_contains(buffer_text(element), "\"ph\":");
            if (found || (status == REPAIR_NEEDS_MORE && !scan->is_last))
                break;
        }
        if (c == ']' && previous == '}' && events_end == NOT_FOUND && seems_to_end_events(text_from(rest, at)))
            events_end = at;
        if (!is_space(c))
            previous = c;
    }
    if (!found && !scan->is_last) { /* The end of the events may be in this stretch, so keep a little of it. */
        pass_over(scan, batch, at > LONGEST_TAIL ? at - LONGEST_TAIL : 0);
        return false;
    }
    if (!found && (events_end == NOT_FOUND || !scan->position.in_events)) {
        pass_over(scan, batch, rest.length);
        return false;
    }
    pass_over(scan, batch, found ? at : events_end);
    scan->position = position_among_events(scan->position.open[0]);
    return true;
}

static bool scan_after_document(Scan *scan, Batch *batch) {
    while (unscanned(scan).length && (is_space(*unscanned(scan).bytes) || !*unscanned(scan).bytes))
        scan->consumed++;
    return unscanned(scan).length && damage(scan, batch, scan->consumed, "more text follows the end of the trace");
}

static bool scan_more(Scan *scan, Batch *batch, Buffer *scratch) {
    Position *position = &scan->position;
    if (position->lost)
        return find_next_event(scan, batch, scratch);
    if (!position->depth)
        return scan_after_document(scan, batch);
    skip_separator(scan);
    if (!unscanned(scan).length) /* A bare array need not be closed. */
        return scan->is_last && position->open[0] != '[' && cut_off(scan, batch);

    size_t start = scan->consumed;
    Parse parse = parse_repeating_stretch(unscanned(scan), input_offset(scan, start), position, batch);
    scan->consumed += parse.whole;
    skip_separator(scan);
    if (!position->depth || !unscanned(scan).length)
        return true;
    if (parse.status == PARSE_OK && !scan->is_last && unscanned(scan).length <= MAX_TOKEN_BYTES)
        return false;
    if (parse.status != PARSE_OK && parse.status != PARSE_INVALID)
        return give_up(scan, batch, &parse, start + parse.trouble);
    if (scan->consumed > start && *unscanned(scan).bytes == ']')
        return true;
    scratch->length = 0;
    return mend(scan, batch, &parse, start + parse.trouble, scratch);
}

void scan_stretch(Scan *scan, Batch *batch) {
    Buffer scratch = {0};
    scan->consumed = 0;
    scan->error.kind = ERROR_NONE;
    while (scan_more(scan, batch, &scratch))
        continue;
    buffer_free(&scratch);
}
