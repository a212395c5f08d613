#include "fuzz/shapes.h"

#include "base/number.h"
#include "fuzz/targets.h"
#include "import/chrome/repeats.h"
#include "import/chrome/scan.h"
#include "import/etw/record.h"

enum { COPIES = 6 };

static uint64_t roll(uint64_t *dice, uint64_t sides) {
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return (*dice >> 33) % sides;
}

/* Both sides of each border between kinds of slot, and what only looks like a number. */
static const char *other_value(uint64_t *dice) {
    // clang-format off
    static const char *const sound[] = {
        "0", "7", "99999", "100000", "1234567", "999999999999999999", "1000000000000000000", "9223372036854775808",
        "-1", "-0", "0.5", "12.000", "123456.789", "1e3", "123456E+2", "1e-400", "1e400"};
    static const char *const odd[] = {
        "", "-", "01", "1.", ".5", "1e", "+1", "1 2", "0x1F", "NaN", "null", "\"1\"", "\\", "\"", "\\u0031", "\xff", "\t",
        "[1]", "{}", "1,\"ts\":2", "1}"};
    // clang-format on
    return roll(dice, 12) ? sound[roll(dice, COUNT_OF(sound))] : odd[roll(dice, COUNT_OF(odd))];
}

static void vary(Text input, uint64_t *dice, Buffer *out) {
    uint64_t rarity = 2 + roll(dice, 40);
    out->length = 0;
    for (size_t at = 0, end; at < input.length; at = end) {
        for (end = at + 1; is_digit(input.bytes[at]) && end < input.length && is_digit(input.bytes[end]);)
            end++;
        bool changes = is_digit(input.bytes[at]) && !roll(dice, rarity);
        buffer_add(out, changes ? text_of(other_value(dice)) : (Text){input.bytes + at, end - at});
    }
}

static bool is_same_text(Text a, Text b) {
    return !a.bytes == !b.bytes && text_equals(a, b);
}

static bool is_same_event(const Events *a, const Events *b, Index index) {
    const Event *first = &a->list.items[index], *second = &b->list.items[index];
    bool is_same =
        first->offset == second->offset && memcmp(first->numbers, second->numbers, sizeof first->numbers) == 0;
    for (TextField field = 0; field < TEXT_FIELD_COUNT; field++)
        is_same = is_same && is_same_text(event_text(a, first, field), event_text(b, second, field));
    return is_same;
}

static int64_t compare_stretch(Text text, Repeats *repeats) {
    Batch fast = {.repeats = repeats}, slow = {0};
    Position ends[2] = {position_among_events('{'), position_among_events('{')};
    Parse found = parse_repeating_stretch(text, 1, &ends[0], &fast), wanted = parse_stretch(text, 1, &ends[1], &slow);
    require(found.status == wanted.status && found.whole == wanted.whole, "shapes changed what is accepted");
    require(wanted.status == PARSE_OK || (found.trouble == wanted.trouble && strcmp(found.cause, wanted.cause) == 0),
            "shapes changed an error");
    require(ends[0].depth == ends[1].depth && ends[0].after_value == ends[1].after_value &&
                ends[0].in_events == ends[1].in_events,
            "shapes changed the position");
    require(fast.events.list.count == slow.events.list.count, "shapes changed the number of events");
    for (NoteKind kind = 0; kind < NOTE_KIND_COUNT; kind++)
        require(fast.notes.kinds[kind].count == slow.notes.kinds[kind].count, "shapes changed a note");
    int64_t copied = 0;
    for (Index i = 0; i < slow.events.list.count; i++) {
        require(is_same_event(&fast.events, &slow.events, i), "shapes changed an event");
        copied += fast.events.list.items[i].model != NO_INDEX;
    }
    batch_free(&fast);
    batch_free(&slow);
    return copied;
}

static void compare_line(Text line, Record *fast) {
    Record slow = {0};
    Error errors[2] = {{0}};
    record_clear(fast);
    bool ok = record_parse(&slow, line, 1, &errors[0]);
    require(record_parse(fast, line, 1, &errors[1]) == ok && strcmp(errors[0].message, errors[1].message) == 0,
            "shapes changed which line is accepted");
    require(!ok || fast->members.count == slow.members.count, "shapes changed the number of members");
    for (Index i = 0; ok && i < slow.members.count; i++) {
        const Member *found = &fast->members.items[i], *wanted = &slow.members.items[i];
        require(found->in_data == wanted->in_data && text_equals(member_key(fast, found), member_key(&slow, wanted)) &&
                    is_same_text(member_value(fast, found), member_value(&slow, wanted)),
                "shapes changed a member");
    }
    record_free(&slow);
}

int64_t fuzz_shapes(Text input, uint64_t dice) {
    Repeats *repeats = repeats_new();
    Record record = {0};
    Buffer varied = {0};
    int64_t copied = 0;
    for (int copy = 0; copy <= COPIES; copy++) {
        if (copy)
            vary(input, &dice, &varied);
        Text text = copy ? buffer_text(&varied) : input;
        copied += compare_stretch(text, repeats);
        /* Damage ends a stretch, so each line is also one by itself. */
        while (text.length) {
            Text line = text_take_until(&text, '\n');
            compare_stretch(line, repeats);
            compare_line(text_ends(line, ",") ? text_before(line, line.length - 1) : line, &record);
        }
    }
    buffer_free(&varied);
    record_free(&record);
    repeats_free(repeats);
    return copied;
}
