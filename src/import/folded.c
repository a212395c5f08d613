#include "import/folded.h"

#include "import/format.h"
#include "layer/command_line.h"
#include "layer/stacks.h"

enum { LINES_TO_JUDGE_BY = 20 };

typedef struct {
    Reading *reading;
    Index track, metric;
    Interner spellings;
    FrameList spelled; /* The frame of each of those. */
    FrameList frames;
    Words pieces;
    Buffer name;
    Buffer unclosed; /* Lines that end inside the command of a process. */
} Folded;

static bool is_skipped(Text line) {
    line = text_trim_end(line);
    return !line.length || text_is(line, "#") || text_starts(line, "# ");
}

static Text without_final_digits(Text text) {
    while (text.length && is_digit(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

/* Leaves the stack in *line. NO_TEXT unless the line ends in a blank and a number. */
static Text take_count(Text *line) {
    Text count = text_take_last_word(line), rest = count;
    size_t digits = text_take_digits(&rest).length;
    if (text_take(&rest, "."))
        digits += text_take_digits(&rest).length;
    return line->length && digits && !rest.length ? count : NO_TEXT;
}

static bool holds_time_of_day(Text line) {
    for (size_t at = 2; at + 5 < line.length; at++) {
        const char *c = line.bytes + at;
        if (c[0] == ':' && c[3] == ':' && is_digit(c[-2]) && is_digit(c[-1]) && is_digit(c[1]) && is_digit(c[2]) &&
            is_digit(c[4]) && is_digit(c[5]))
            return true;
    }
    return false;
}

static bool joins_frames(Text line) {
    for (size_t at = 0; at + 1 < line.length; at++)
        if (line.bytes[at] == ';' && !is_space(line.bytes[at + 1]))
            return true;
    return false;
}

/* How many counts each of the first lines has: 0 if they are no folded stacks. */
static int counts_in_a_line(Input *input) {
    int counts = 2;
    bool has_stack = false;
    size_t offset = 0;
    Text line;
    for (int seen = 0; seen < LINES_TO_JUDGE_BY && input_peek_line(input, &offset, &line);) {
        if (is_skipped(line))
            continue;
        Text whole = line;
        if (holds_time_of_day(line))
            return 0;
        if (!take_count(&line).bytes) /* A last line that is cut off is for the reader to explain. */
            return has_stack && seen > 1 && joins_frames(whole) && input_peek(input, offset).length < offset ? counts
                                                                                                             : 0;
        has_stack |= joins_frames(line);
        counts = take_count(&line).bytes ? counts : 1;
        seen++;
    }
    return has_stack ? counts : 0;
}

bool is_differential(Input *input) {
    return counts_in_a_line(input) == 2;
}

static Certainty recognizes_folded(Input *input) {
    return counts_in_a_line(input) == 1 ? PERHAPS : SURELY_NOT;
}

/* Such as _[k] for the kernel and _[j] for compiled Java. */
static Text without_mark(Text name) {
    Text mark = text_from(name, name.length < 4 ? name.length : name.length - 4);
    bool is_mark = text_starts(mark, "_[") && text_ends(mark, "]") &&
                   (is_digit(mark.bytes[2]) || (mark.bytes[2] >= 'a' && mark.bytes[2] <= 'z'));
    return is_mark ? text_before(name, name.length - mark.length) : name;
}

static Text without_offset(Text name) {
    size_t plus = text_find_last_byte(name, '+');
    uint64_t offset;
    return plus != NOT_FOUND && parse_unsigned(text_from(name, plus + 1), &offset) ? text_before(name, plus) : name;
}

/* py-spy's "run (app.py:12)" becomes "run (app.py)". */
static void add_without_line(Buffer *out, Text name) {
    Text before = text_ends(name, ")") ? without_final_digits(text_before(name, name.length - 1)) : NO_TEXT;
    bool has_line = before.length + 1 < name.length && text_ends(before, ":") && text_contains(before, " (");
    buffer_add(out, has_line ? text_before(before, before.length - 1) : name);
    buffer_add_string(out, has_line ? ")" : "");
}

static Index find_frame(Folded *folded, Text spelling) {
    Index index = intern(&folded->spellings, spelling);
    if (index < folded->spelled.count)
        return folded->spelled.items[index];
    Layer *layer = folded->reading->layer;
    folded->name.length = 0;
    add_without_line(&folded->name, without_offset(without_mark(text_trim(spelling))));
    Text name = buffer_text(&folded->name);
    Frame frame = {.symbol = name.length && !text_is(name, "[unknown]") ? layer_string(layer, name) : 0};
    PUSH(folded->spelled, layer_frame(layer, frame));
    return LAST(folded->spelled);
}

/* Into frames, from the root. */
static void split_stack(Words *pieces, Text stack) {
    pieces->count = 0;
    for (size_t semicolon = stack.length ? 0 : NOT_FOUND; semicolon != NOT_FOUND;
         stack = text_from(stack, semicolon + 1)) {
        semicolon = text_find_byte(stack, ';');
        PUSH(*pieces, text_before(stack, semicolon));
    }
    Index frames = 0;
    for (Index i = 0, count; i < pieces->count; i += count) {
        count = count_frame_pieces(pieces->items + i, pieces->count - i);
        Text first = pieces->items[i], last = pieces->items[i + count - 1];
        pieces->items[frames++] = (Text){first.bytes, (size_t)(last.bytes - first.bytes) + last.length};
    }
    pieces->count = frames;
}

static bool add_stack(Folded *folded, Text stack, int64_t count) {
    Layer *layer = folded->reading->layer;
    split_stack(&folded->pieces, stack);
    folded->frames.count = 0;
    for (Index i = folded->pieces.count; i-- > 0;)
        PUSH(folded->frames, find_frame(folded, folded->pieces.items[i]));
    if (!check_stack_limits(folded->reading, folded->frames.count))
        return false;
    layer_weigh(layer, folded->metric, folded->track, layer_stack(layer, folded->frames.items, folded->frames.count),
                count);
    return true;
}

static bool read_line(Folded *folded, Text line) {
    Reading *reading = folded->reading;
    Text written = take_count(&line);
    int64_t count;
    if (!written.bytes && reading->input->line_is_unended)
        return damaged_here(reading, "the file is cut off: its last line has no count");
    if (!written.bytes) {
        layer_note(reading->layer, NOTE_UNREAD_LINES, NO_TEXT);
        return true;
    }
    if (parse_scaled(written, 0, &count) != NUMBER_OK || !metric_has_room(reading->layer, folded->metric, count))
        return damaged_here(reading, "the count %.*s is too large to be summed in 64 bits", QUOTED(written));
    return add_stack(folded, text_trim(line), count);
}

static bool ends_inside_command(Text line) {
    size_t start = find_process_command(line);
    while (start != NOT_FOUND) {
        line = text_from(line, start);
        start = find_process_command(line);
    }
    Text stack = line;
    return !text_contains(line, "\";") && !(take_count(&stack).bytes && text_ends(text_trim_end(stack), "\""));
}

static bool read_unclosed(Folded *folded) {
    bool ok = !folded->unclosed.length || read_line(folded, buffer_text(&folded->unclosed));
    folded->unclosed.length = 0;
    return ok;
}

/* py-spy writes the line breaks of `python -c` as they are, so one of its stacks can take several lines. */
static bool take_line(Folded *folded, Text line) {
    bool is_process = is_process_frame(line);
    if (is_process && !read_unclosed(folded))
        return false;
    if (!folded->unclosed.length && !(is_process && ends_inside_command(line)))
        return is_skipped(line) || read_line(folded, line);
    buffer_separate(&folded->unclosed, " ");
    buffer_add(&folded->unclosed, line);
    return ends_inside_command(line) || read_unclosed(folded);
}

static bool read_folded(Reading *reading) {
    Layer *layer = reading->layer;
    if (is_differential(reading->input))
        return fail_as(reading->error, ERROR_NOT_CAPTURE, 0, DIFFERENTIAL_ADVICE);
    Folded folded = {.reading = reading, .track = layer_track(layer, (Track){.kind = TRACK_THREAD})};
    folded.metric = layer_metric(layer, TEXT("samples"), TEXT("samples"));
    bool ok = true;
    for (Text line; ok && input_line(reading->input, &line);) {
        layer->place = AT_LINE(reading->input->line);
        ok = take_line(&folded, line);
    }
    ok = ok && read_unclosed(&folded);
    for (Index i = 0; i < layer->weights.count; i++)
        add_untimed_samples(layer, &layer->weights.items[i], layer->weights.items[i].amount);
    interner_free(&folded.spellings);
    free(folded.spelled.items);
    free(folded.frames.items);
    free(folded.pieces.items);
    buffer_free(&folded.name);
    buffer_free(&folded.unclosed);
    return ok && (layer->weights.count || fail_as(reading->error, ERROR_NOT_CAPTURE, 0,
                                                  "these are not folded stacks: no line reads `root;leaf COUNT`"));
}

const Format folded_format = {.name = "folded", .recognizes = recognizes_folded, .read = read_folded};
