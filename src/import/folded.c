#include "import/folded.h"

#include "base/json.h"
#include "import/format.h"
#include "layer/command_line.h"
#include "layer/stacks.h"

enum { LINES_TO_JUDGE_BY = 20 };

/* Fractions are summed to twelve digits. Most files are then scaled alike, so that they compare in SQL too. */
enum { FINEST_DIGITS = 12, USUAL_DIGITS = 6 };
#define FINEST_SCALE 1000000000000

typedef struct {
    Reading *reading;
    Index track, metric;
    Interner spellings;
    FrameList spelled; /* The frame of each of those. */
    FrameList frames;
    VECTOR(int64_t) fractions; /* By weight: what it has beyond its whole amount. */
    int64_t fractional_lines;
    Words pieces;
    Buffer name;
    Buffer unclosed; /* Lines that end inside the command of a process. */
} Folded;

static bool is_skipped(Text line) {
    line = text_trim_end(line);
    return !line.length || text_is(line, "#") || text_starts(line, "# ");
}

/* Leaves the stack in *line. NO_TEXT unless the line ends in a blank and a number. */
static Text take_count(Text *line) {
    Text count = text_take_last_word(line), rest = count;
    size_t digits = text_take_digits(&rest).length;
    if (text_take(&rest, "."))
        digits += text_take_digits(&rest).length;
    if (digits &&
        (text_take(&rest, "e-") || text_take(&rest, "e+") || text_take(&rest, "E-") || text_take(&rest, "E+")))
        digits = text_take_digits(&rest).length;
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

/* A tool's own message, on the same stream. */
static bool is_chatter(Text line) {
    return holds_time_of_day(line) && !joins_frames(line);
}

/* How many counts the first lines have: 0 if they are no folded stacks. Stacks must outnumber stray lines. */
static int counts_in_a_line(Input *input) {
    int counts = 2, stacks = 0, strays = 0;
    size_t offset = 0;
    Text line;
    for (int seen = 0; seen < LINES_TO_JUDGE_BY && input_peek_line(input, &offset, &line); seen += !is_skipped(line)) {
        Text stack = line;
        if (is_skipped(line))
            continue;
        if (holds_time_of_day(line) || !take_count(&stack).bytes) {
            strays++;
            continue;
        }
        stacks += joins_frames(stack);
        counts = take_count(&stack).bytes ? counts : 1;
    }
    return stacks > strays ? counts : 0;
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
    Text before = text_ends(name, ")") ? text_before(name, name.length - 1) : NO_TEXT;
    bool has_line = text_take_last_digits(&before).length && text_ends(before, ":") && text_contains(before, " (");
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

static bool add_stack(Folded *folded, Text stack, int64_t count, int64_t fraction) {
    Layer *layer = folded->reading->layer;
    split_stack(&folded->pieces, stack);
    folded->frames.count = 0;
    /* A recording has no use for the frames of processes, which hold commands and a new id each time. */
    bool is_recorded = folded->pieces.count && is_process_frame(folded->pieces.items[0]) &&
                       text_contains(folded->pieces.items[0], "/" MEASURER_NAME);
    for (Index i = folded->pieces.count; i-- > 0;)
        if (!is_recorded || !is_process_frame(folded->pieces.items[i]))
            PUSH(folded->frames, find_frame(folded, folded->pieces.items[i]));
    if (!check_stack_limits(folded->reading, folded->frames.count))
        return false;
    Index weight = layer_weigh(layer, folded->metric, folded->track,
                               layer_stack(layer, folded->frames.items, folded->frames.count), count);
    if (weight >= folded->fractions.count)
        PUSH(folded->fractions, 0);
    fraction += folded->fractions.items[weight];
    folded->fractions.items[weight] = fraction % FINEST_SCALE;
    add_to(&layer->weights.items[weight].amount, fraction / FINEST_SCALE);
    add_to(&layer->metrics.items[folded->metric].magnitude, fraction / FINEST_SCALE);
    return true;
}

static int64_t power_of_ten(int digits) {
    int64_t power = 1;
    while (digits-- > 0)
        power *= 10;
    return power;
}

static bool parse_count(Text written, int64_t *whole, int64_t *fraction) {
    *fraction = 0;
    if (parse_integer(written, whole))
        return true;
    for (int digits = FINEST_DIGITS; digits >= 0; digits -= 3)
        if (parse_scaled(written, digits, whole) == NUMBER_OK) {
            *fraction = *whole % power_of_ten(digits) * power_of_ten(FINEST_DIGITS - digits);
            *whole /= power_of_ten(digits);
            return true;
        }
    return false;
}

/* Comparisons divide by the scale again. */
static void scale_weights(const Folded *folded) {
    Layer *layer = folded->reading->layer;
    int64_t *total = &layer->metrics.items[folded->metric].magnitude;
    int digits = *total ? USUAL_DIGITS : FINEST_DIGITS;
    while (digits && *total >= INT64_MAX / power_of_ten(digits) - layer->weights.count)
        digits -= 3;
    int64_t scale = power_of_ten(digits), dropped = FINEST_SCALE / scale;
    *total = 0;
    for (Index i = 0; i < folded->fractions.count; i++) {
        int64_t *amount = &layer->weights.items[i].amount;
        *amount *= scale;
        add_to(amount, (folded->fractions.items[i] + dropped / 2) / dropped);
        add_to(total, *amount);
    }
    Buffer detail = {0};
    buffer_printf(&detail, "by 10^%d", digits);
    notes_add(&layer->notes, NOTE_SCALED_WEIGHTS, folded->fractional_lines, (Place){0}, buffer_text(&detail));
    json_add_member(&layer->metadata, "weight_scale", cell_integer(scale));
    layer_used_rule(layer, "fractions");
    buffer_free(&detail);
}

static bool read_line(Folded *folded, Text line) {
    Reading *reading = folded->reading;
    Text written = take_count(&line);
    int64_t count, fraction;
    if (!written.bytes && reading->input->line_is_unended)
        return damaged_here(reading, "the file is cut off: its last line has no count");
    if (!written.bytes || is_chatter(line)) {
        layer_note(reading->layer, NOTE_UNREAD_LINES, NO_TEXT);
        return true;
    }
    if (!parse_count(written, &count, &fraction) || !metric_has_room(reading->layer, folded->metric, count))
        return damaged_here(reading, "the count %.*s is too large to be summed in 64 bits", QUOTED(written));
    folded->fractional_lines += fraction != 0;
    return add_stack(folded, text_trim(line), count, fraction);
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
    if (ok && folded.fractional_lines)
        scale_weights(&folded);
    for (Index i = 0; i < layer->weights.count; i++)
        add_untimed_samples(layer, &layer->weights.items[i], layer->weights.items[i].amount);
    interner_free(&folded.spellings);
    free(folded.spelled.items);
    free(folded.frames.items);
    free(folded.fractions.items);
    free(folded.pieces.items);
    buffer_free(&folded.name);
    buffer_free(&folded.unclosed);
    return ok && (layer->weights.count || fail_as(reading->error, ERROR_NOT_CAPTURE, 0,
                                                  "these are not folded stacks: no line reads `root;leaf COUNT`"));
}

const Format folded_format = {.name = "folded", .recognizes = recognizes_folded, .read = read_folded};
